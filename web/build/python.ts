import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { addAsset, bundle, cacheDir, contentsOf, gzipped, remembered, run, web, xz } from "./output";
import type { Packages } from "./python-packages";

const SNAPSHOT_MAKER = "build/python-snapshot.ts";
const SOURCES = "python/loupe";

const pyodideFile = (name: string) => readFileSync(join(web, "node_modules/pyodide", name));
const uncompressedZip = (files: Record<string, Uint8Array>) => zipSync(files, { level: 0, mtime: new Date(2000, 0) });

/** Builds the Python runner: Pyodide, and a snapshot of its memory with web/python already imported. */
export async function buildPython(packages: Promise<Packages>): Promise<(typeof ASSETS.runners)[string]> {
  const define = { PYODIDE_BUILD: JSON.stringify(JSON.parse(pyodideFile("pyodide-lock.json").toString()).info) };
  const [interpreter, { archives, needs }] = await Promise.all([remembered("python", inputs(), archive), packages]);
  return {
    label: "Python",
    script: addAsset("python-runner.js", bundle("src/sandbox/python-runner.ts", { define })),
    files: {
      interpreter: addAsset("python.zip.xzbin", interpreter),
      index: addAsset("python-index.gzbin", gzipped("python.index", Buffer.from(JSON.stringify({ archives, needs })))),
    },
  };
}

/** No two snapshots are the same, so one is kept for as long as what went into it is unchanged. */
function inputs(): Uint8Array[] {
  const sources = readdirSync(join(web, SOURCES), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".py"))
    .sort()
    .flatMap((name) => [Buffer.from(name), ...contentsOf(join(SOURCES, name))]);
  return [pyodideFile("package.json"), ...contentsOf("build/python.ts", "build/output.ts", SNAPSHOT_MAKER), ...sources];
}

/** The snapshot repeats much of the module and of the standard library, so they are compressed as one. */
async function archive(): Promise<Uint8Array> {
  const snapshot = join(cacheDir, "snapshot.bin");
  await run(process.execPath, ["--import", "tsx", SNAPSHOT_MAKER, SOURCES, snapshot]);
  return xz(
    uncompressedZip({
      loader: pyodideFile("pyodide.mjs"),
      glue: pyodideFile("pyodide.asm.mjs"),
      stdlib: uncompressedZip(unzipSync(pyodideFile("python_stdlib.zip"))),
      wasm: pyodideFile("pyodide.asm.wasm"),
      snapshot: readFileSync(snapshot),
    }),
  );
}
