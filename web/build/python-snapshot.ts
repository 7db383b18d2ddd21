// Usage: tsx python-snapshot.ts PACKAGE OUTPUT
// Starts Python, imports the runner, and saves the memory. Restoring it spares each runner seconds of compiling.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, posix, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { loadPyodide } from "pyodide";

type Config = NonNullable<Parameters<typeof loadPyodide>[0]>;

const [sources = "", output = ""] = process.argv.slice(2);
const pyodide = await loadPyodide({ _makeSnapshot: true, createPyodideModule: await assumingJspi() });

// The snapshot holds no files, so every module that the sandbox uses must be imported before it is taken.
for (const name of readdirSync(sources, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".py"))) {
  const path = posix.join("/runner/loupe", ...name.split(sep));
  pyodide.FS.mkdirTree(posix.dirname(path));
  pyodide.FS.writeFile(path, readFileSync(join(sources, name)));
}
try {
  pyodide.runPython(`
import gc, sys
sys.path.append("/runner")
from loupe.browser import host
sys.path.remove("/runner")
host.prepare()
gc.collect()
`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
writeFileSync(output, pyodide.makeMemorySnapshot());

/**
 * Pyodide asks once, as it starts, whether JSPI is there, and Node's answer would be kept in the snapshot. So it is
 * told yes. The runner asks can_run_sync, which looks at the browser, before each use.
 */
async function assumingJspi(): Promise<Config["createPyodideModule"]> {
  const question = ":()=>jspiSupported}";
  const glue = readFileSync(createRequire(import.meta.url).resolve("pyodide/pyodide.asm.mjs"), "utf8");
  if (glue.split(question).length !== 2) throw new Error("this Pyodide asks about JSPI in another way");
  const changed = join(dirname(output), "pyodide-with-jspi.mjs");
  writeFileSync(changed, glue.replace(question, ":()=>true}"));
  return (await import(pathToFileURL(changed).href)).default;
}
