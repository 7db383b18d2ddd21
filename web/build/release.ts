import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LANGUAGES } from "../src/api/languages.gen";
import type { Release, ReleaseFile } from "../src/offline/release";
import { addAsset, dist, hashOf, siteFiles } from "./output";

/** Type declarations are for editors, and only the live server can say whether it has a relay. */
const NEVER_KEPT = /\.d\.ts$|^relay\.json$/;

interface Site {
  /** The text of index.html, which will name the release and so cannot be listed in it. */
  page: string;
  /** The address by which the page imports loupe.js. */
  apiPath: string;
  assets: typeof ASSETS;
  /** The archives that runners load on import, by their label. */
  packages: Record<string, Asset[]>;
}

/** Lists the files now in dist/, for the page to keep offline. The core is all that the lessons need in the first language. */
export function addRelease({ page, apiPath, assets, packages }: Site): Asset {
  const { [LANGUAGES[0].name]: _language, toolkits: _toolkits, ...runners } = assets.runners;
  const optional = [
    { label: "Imports, exports and experiments", files: [assets.workbench.wasm] },
    ...Object.values(runners).map(({ label, files }) => ({ label, files: Object.values(files) })),
    { label: "llama.cpp, for the model in the page", files: Object.values(assets.localModel) },
    ...Object.entries(packages).map(([label, files]) => ({ label, files, piecemeal: true })),
  ];
  const isOptional = new Set(optional.flatMap(({ files }) => files.map(({ path }) => path)));
  const files = siteFiles()
    .filter((path) => !NEVER_KEPT.test(path) && !isOptional.has(path))
    .map((path): ReleaseFile => {
      const content = readFileSync(join(dist, path));
      if (path.startsWith("assets/")) return { path, size: content.length };
      const integrity = `sha256-${createHash("sha256").update(content).digest("base64")}`;
      return { path: path === "loupe.js" ? apiPath : path, size: content.length, integrity };
    });
  const release: Release = {
    version: 1,
    page: hashOf(Buffer.from(page)),
    core: { label: "The page, Go, the toolkits and the lessons in Go", files },
    optional,
  };
  return addAsset("release.json", Buffer.from(JSON.stringify(release)));
}
