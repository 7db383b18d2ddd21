// The runner itself is in web/typescript. It comes as a file, so that it is kept offline only by those who use it.
import { format, inspect } from "node-inspect-extracted";
import { gunzip } from "../api/gunzip";
import { importModule } from "./modules";
import { type EngineLink, serveRunner } from "./serve";

type Start = (index: unknown, engine: EngineLink) => (message: string) => void;

serveRunner(async ({ runner, index }, engine) => {
  if (!runner || !index) throw new Error("the TypeScript runner was not handed its files");
  const { default: start } = await importModule<{ default: Start }>(await gunzip(runner).arrayBuffer());
  // This stays out of the runner's bundle, whose rewriting of async functions the library does not survive.
  const print = (...values: unknown[]) => void process.stdout.write(`${format(...values)}\n`);
  for (const method of ["log", "info", "debug", "warn", "error", "table", "group", "trace"] as const)
    console[method] = print;
  console.dir = (value, options) => print(inspect(value, options));
  return start(await gunzip(index).json(), engine);
});
