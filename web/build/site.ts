// Builds the static site. Run it through ./build.sh, which installs what it needs.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildExamples } from "./examples";
import { addGoProgram } from "./go";
import { goRunners } from "./go-runners";
import { buildLessons } from "./lessons";
import { writeLicences } from "./licences";
import { localModelAssets } from "./local-model";
import { addAsset, addSplitModule, bundle, dist, hashOf, root, run, web, xz } from "./output";
import { buildPython } from "./python";
import { buildPackages } from "./python-packages";
import { addRelease } from "./release";
import { catalogAsset, toolkitRunners } from "./toolkits";
import { buildTypeScript } from "./typescript";

rmSync(dist, { recursive: true, force: true });
cpSync(join(web, "public"), dist, { recursive: true });

buildLessons();
buildExamples();

// The slow parts are made side by side, in other processes.
const packages = buildPackages();
const [go, engine, workbench, toolkits, markdown, python, typescript, catalog] = await Promise.all([
  goRunners(),
  addGoProgram("engine", { small: true, compression: "slowestXZ" }),
  addGoProgram("workbench", { small: true, compression: "xz" }),
  toolkitRunners(),
  addGoProgram("markdown", { small: true }),
  buildPython(packages),
  buildTypeScript(),
  catalogAsset(),
]);

const worker = (name: string, entry: string, alias = {}) =>
  addAsset(name, bundle(`src/api/engine/${entry}`, { format: "iife", alias }));

const assets: typeof ASSETS = {
  engine: { label: "Engine", wasm: engine },
  workbench: { label: "Workbench", wasm: workbench },
  engineWorker: worker("engine.js", "worker.ts"),
  xzWorker: worker("xz.js", "xz-worker.ts", { "stream/web": "./src/api/engine/node-streams.ts" }),
  markdown,
  markdownWorker: worker("markdown.js", "markdown-worker.ts"),
  localModel: localModelAssets(),
  catalog,
  wordVectors: addAsset(
    "word-vectors.xzbin",
    await xz(readFileSync(join(root, "internal/lint/wordvectors/english.bin"))),
  ),
  sandbox: addAsset("sandbox.html", readFileSync(join(web, "src/sandbox/frame.html"))),
  runners: {
    ...toolkits,
    ...go,
    python,
    typescript: typescript.runner,
  },
};
const { archives, licences } = await packages;
writeLicences(licences);
const define = { ASSETS: JSON.stringify(assets) };

writeFileSync(join(dist, "loupe.js"), bundle("src/api/loupe.ts", { define }));
execFileSync(
  process.execPath,
  ["node_modules/typescript/bin/tsc", "-p", "tsconfig.api.json", "--outDir", join(dist, "types")],
  {
    cwd: web,
    stdio: "inherit",
  },
);
writeFileSync(join(dist, "loupe.d.ts"), 'export * from "./types/types.js";\n');

// The page imports loupe.js as any other page would. The query keeps a cached older copy from being mixed in.
const api = `../loupe.js?v=${hashOf(readFileSync(join(dist, "loupe.js")))}`;
const importingAPI = { alias: { loupe: api }, external: [api] };
const apiPath = api.slice("../".length);
const preload = (paths: string[]) => paths.map((path) => `<link rel="modulepreload" href="${path}" />`).join("");

const [script = "", ...chunks] = addSplitModule("page", "src/page/main.tsx", importingAPI);
const page = readFileSync(join(web, "src/page/index.html"), "utf8")
  .replace("page.js", script)
  .replace("page.css", addAsset("page.css", bundle("src/page/styles/index.css")).path)
  .replace('<link rel="modulepreload" href="loupe.js" />', preload([apiPath, ...chunks]));

// The release lists what has been written so far. What follows is not kept for offline use, or not through the list.
const release = addRelease({
  page,
  apiPath,
  assets,
  packages: { "Python packages": Object.values(archives), "TypeScript packages": typescript.archives },
});
writeFileSync(join(dist, "index.html"), page.replace("release.json", release.path));
writeFileSync(join(dist, "service-worker.js"), bundle("src/offline/service-worker.ts", { format: "iife" }));

await run("go", ["run", "./manual", join(root, "docs"), join(dist, "manual")]);
writeFileSync(join(dist, "manual/manual.css"), bundle("manual/manual.css"));

const [frameScript = "", ...frameChunks] = addSplitModule("embed", "src/embed/frame.tsx", importingAPI);
writeFileSync(join(dist, "embed.js"), bundle("src/embed/element.ts", { format: "iife" }));
writeFileSync(
  join(dist, "embed.html"),
  readFileSync(join(web, "src/embed/frame.html"), "utf8")
    .replace("<!-- policy -->", /<meta\s+http-equiv[^>]*>/.exec(page)?.[0] ?? "")
    .replace("frame.js", frameScript)
    .replace("frame.css", addAsset("embed.css", bundle("src/embed/frame.css")).path)
    .replace("<!-- preloads -->", preload(frameChunks)),
);
