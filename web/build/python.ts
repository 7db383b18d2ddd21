import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addAsset, bundle, cacheDir, gzipped, hashOf, web } from "./output";
import type { Packages } from "./python-packages";

const pyodideFile = (name: string) => readFileSync(join(web, "node_modules/pyodide", name));

/** Builds the Python runner: Pyodide, and a snapshot of its memory with web/python already imported. */
export function buildPython({ archives, needs }: Packages): (typeof ASSETS.runners)[string] {
  const inflatable = (name: string, content: Uint8Array) => addAsset(`${name}.gzbin`, gzipped(name, content));
  const define = { PYODIDE_BUILD: JSON.stringify(JSON.parse(pyodideFile("pyodide-lock.json").toString()).info) };
  return {
    label: "Python",
    script: addAsset("python-runner.js", bundle("src/sandbox/python-runner.ts", { define })),
    files: {
      loader: inflatable("python-loader", pyodideFile("pyodide.mjs")),
      glue: inflatable("python-glue", pyodideFile("pyodide.asm.mjs")),
      wasm: inflatable("python-wasm", pyodideFile("pyodide.asm.wasm")),
      stdlib: addAsset("python-stdlib.zip", pyodideFile("python_stdlib.zip")),
      snapshot: inflatable("python-memory", snapshot()),
      index: inflatable("python-index", Buffer.from(JSON.stringify({ archives, needs }))),
    },
  };
}

/** No two snapshots are the same, so one is kept for as long as what went into it is unchanged. */
function snapshot(): Uint8Array {
  const maker = join(web, "build/python-snapshot.ts");
  const sources = readdirSync(join(web, "python/loupe"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".py"))
    .sort()
    .flatMap((name) => [Buffer.from(name), readFileSync(join(web, "python/loupe", name))]);
  const key = hashOf(Buffer.concat([pyodideFile("package.json"), readFileSync(maker), ...sources]));
  const kept = join(cacheDir, `snapshot-${key}.bin`);
  if (!existsSync(kept)) {
    for (const old of readdirSync(cacheDir)) if (old.startsWith("snapshot-")) rmSync(join(cacheDir, old));
    execFileSync(process.execPath, ["--import", "tsx", maker, join(web, "python/loupe"), kept], {
      cwd: web,
      stdio: "inherit",
    });
  }
  return readFileSync(kept);
}
