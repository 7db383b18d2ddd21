// A runner that serves a JavaScript library to the toolkits: the PDF reader or Postgres. The library
// comes as a file, since it is too large for the URL from which a sandbox starts its worker.
import { messageOf } from "../api/engine/messages";
import { importModule } from "./modules";
import { serveRunner } from "./serve";

/** A library's default export. It is given its other files, and returns what answers each request. */
export type Library<Request> = (files: Record<string, Blob>) => Promise<(request: Request) => Promise<unknown>>;

const inflate = (gzipped: ArrayBuffer) =>
  new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();

serveRunner(async (gzipped, engine) => {
  const files: Record<string, Blob> = {};
  for (const [name, content] of Object.entries(gzipped)) files[name] = await inflate(content);
  const { default: open } = await importModule<{ default: Library<unknown> }>(files.library ?? "");
  const answer = await open(files);

  let queue = Promise.resolve();
  return (message) => {
    const { id, params }: { id: number; params: unknown } = JSON.parse(message);
    queue = queue
      .then(() => answer(params))
      .then((result) => JSON.stringify({ id, result }))
      .catch((error) => JSON.stringify({ id, error: messageOf(error) || "it failed without a reason" }))
      .then(engine.send);
  };
});
