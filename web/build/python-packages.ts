// The Python packages that come with the site. python-archives.ts makes their archives, which are then kept.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addAsset, cacheDir, hashOf, web } from "./output";

export interface Packages {
  archives: Record<string, Asset>;
  /** For some modules, the packages that importing them imports. */
  needs: Record<string, string[]>;
  /** The text of each wheel's licence, by its name and version. */
  licences: Record<string, string>;
}

export const IMPORTS = "build/python-imports.txt";
export const COMPILER = "build/python-compile.py";
export const ABSENT = "python/loupe/browser/absent.py";
const MAKER = "build/python-archives.ts";

/** Making the archives takes a minute, in another process, so the caller should do its other work before it waits. */
export async function buildPackages(): Promise<Packages> {
  const inputs = [IMPORTS, COMPILER, ABSENT, MAKER, "python/packages.lock", "node_modules/pyodide/package.json"];
  const kept = join(cacheDir, `packages-${hashOf(Buffer.concat(inputs.map((path) => readFileSync(join(web, path)))))}`);
  if (!existsSync(kept)) {
    for (const old of readdirSync(cacheDir))
      if (old.startsWith("packages-")) rmSync(join(cacheDir, old), { recursive: true });
    const maker = spawn(process.execPath, ["--import", "tsx", MAKER, `${kept}.new`], { cwd: web, stdio: "inherit" });
    const [status] = await once(maker, "exit");
    if (status !== 0) throw new Error("the Python packages could not be built");
    renameSync(`${kept}.new`, kept);
  }
  const { names, ...rest } = JSON.parse(readFileSync(join(kept, "index.json"), "utf8"));
  const add = (name: string) =>
    addAsset(`package-${name.replace(/^\./, "").replace(".", "-")}.gzbin`, readFileSync(join(kept, `${name}.gz`)));
  return { ...rest, archives: Object.fromEntries(names.map((name: string) => [name, add(name)])) };
}
