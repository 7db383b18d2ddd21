// The runner itself is in web/typescript. It comes as a file, so that it is kept offline only by those who use it.
import { gunzip } from "../api/gunzip";
import { importModule } from "./modules";
import { type EngineLink, serveRunner } from "./serve";

type Start = (index: unknown, engine: EngineLink) => (message: string) => void;

serveRunner(async ({ runner, index }, engine) => {
  if (!runner || !index) throw new Error("the TypeScript runner was not handed its files");
  const { default: start } = await importModule<{ default: Start }>(await gunzip(runner).arrayBuffer());
  return start(await gunzip(index).json(), engine);
});
