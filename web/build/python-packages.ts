// The Python packages that come with the site. python-archives.ts makes their archives, which are then kept.
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { addAsset, contentsOf, placeInCache, run } from "./output";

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
  const kept = placeInCache("packages", contentsOf(...inputs));
  if (!existsSync(kept)) {
    await run(process.execPath, ["--import", "tsx", MAKER, `${kept}.new`]);
    renameSync(`${kept}.new`, kept);
  }
  const { names, ...rest } = JSON.parse(readFileSync(join(kept, "index.json"), "utf8"));
  const add = (name: string) =>
    addAsset(`package-${name.replace(/^\./, "").replace(".", "-")}.gzbin`, readFileSync(join(kept, `${name}.gz`)));
  return { ...rest, archives: Object.fromEntries(names.map((name: string) => [name, add(name)])) };
}
