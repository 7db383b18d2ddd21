// Usage: node python-snapshot.mjs PACKAGE OUTPUT
// Starts Python, imports the runner, and saves the memory. Restoring it spares each runner seconds of compiling.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { loadPyodide } from "pyodide";

const [sources, output] = process.argv.slice(2);
const pyodide = await loadPyodide({ _makeSnapshot: true });

// The snapshot holds no files, so every module of ours must be imported before it is taken.
for (const name of readdirSync(sources, { recursive: true }).filter((name) => name.endsWith(".py"))) {
  const path = posix.join("/runner/loupe", ...name.split(sep));
  pyodide.FS.mkdirTree(posix.dirname(path));
  pyodide.FS.writeFile(path, readFileSync(join(sources, name)));
}
try {
  pyodide.runPython(`
import gc, sys
sys.path.append("/runner")
from loupe.runner import server
sys.path.remove("/runner")
server.prepare()
gc.collect()
`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
writeFileSync(output, pyodide.makeMemorySnapshot());
