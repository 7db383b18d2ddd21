// A runner that serves a JavaScript library to the toolkits: the PDF reader or Postgres. The library
// comes as a file, since it is too large for the URL from which a sandbox starts its worker.
import { messageOf } from "../api/engine/messages";
import { gunzip } from "../api/gunzip";
import { importModule } from "./modules";
import { serveRunner } from "./serve";

/** A library's default export. It is given its other files, and returns what answers each request. */
export type Library<Request> = (files: Record<string, ArrayBuffer>) => Promise<(request: Request) => Promise<unknown>>;

serveRunner(async (gzipped, engine) => {
  const files: Record<string, ArrayBuffer> = {};
  for (const [name, content] of Object.entries(gzipped)) files[name] = await gunzip(content).arrayBuffer();
  if (!files.library) throw new Error("the runner was not handed its library");
  const { default: open } = await importModule<{ default: Library<unknown> }>(files.library);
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
