// The TypeScript runner, and a bundle for each family of packages that a source can import.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, type Plugin, transform } from "esbuild";
import type { Index } from "../typescript/browser/libraries";
import { FAMILIES } from "../typescript/libraries";
import { addAsset, bundle, gzipped, web } from "./output";

/** So that typescript/browser/async-context.ts can follow each await. */
const WITHOUT_AWAIT = { "async-await": false, "async-generator": false, "for-await": false };

export async function buildTypeScript(): Promise<{ runner: (typeof ASSETS.runners)[string]; archives: Asset[] }> {
  const index = await buildLibraries();
  const alias = { "node:async_hooks": "./typescript/browser/async-context.ts" };
  const code = bundle("typescript/browser/main.ts", { supported: WITHOUT_AWAIT, alias });
  const runner = {
    label: "TypeScript",
    script: addAsset("typescript-runner.js", bundle("src/sandbox/typescript-runner.ts")),
    files: {
      runner: addAsset("typescript.js.gzbin", gzipped("typescript.js", code)),
      index: addAsset("typescript-index.json.gzbin", gzipSync(JSON.stringify(index))),
    },
  };
  return { runner, archives: Object.values(index.archives) };
}

/** A family's entry has each of its modules under its name. */
const families: Plugin = {
  name: "families",
  setup(build) {
    build.onResolve({ filter: /^family:/ }, ({ path }) => ({
      path: path.slice("family:".length),
      namespace: "family",
    }));
    build.onLoad({ filter: /./, namespace: "family" }, ({ path }) => {
      const modules = FAMILIES[path] ?? [];
      const imports = modules.map((name, i) => `import * as m${i} from "${name}";`);
      return {
        contents: `${imports.join("")} export default { ${modules.map((name, i) => `"${name}": m${i}`)} };`,
        resolveDir: web,
      };
    });
  },
};

async function buildLibraries(): Promise<Index> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: web,
    entryPoints: Object.fromEntries(Object.keys(FAMILIES).map((family) => [family, `family:${family}`])),
    plugins: [families],
    alias: { "node:async_hooks": "./typescript/browser/shared-context.ts" },
    // They name Node's modules on paths that a browser never takes.
    external: ["node:*"],
    supported: WITHOUT_AWAIT,
    bundle: true,
    splitting: true,
    minify: true,
    keepNames: true,
    format: "esm",
    target: "es2022",
    outdir: "libraries",
    write: false,
    metafile: true,
  });
  const archives = await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      // The bundler splits only ES modules, and in the sandbox one of those cannot import another.
      const { code } = await transform(text.replaceAll('import("./', 'importLater("./'), {
        format: "cjs",
        minifyWhitespace: true,
      });
      const name = basename(path, ".js").replaceAll(".", "-");
      return [`./${basename(path)}`, addAsset(`typescript-${name}.gzbin`, gzipSync(code))];
    }),
  );
  const needs = Object.entries(metafile.outputs).map(([path, { imports }]) => [
    `./${basename(path)}`,
    imports
      .filter(({ kind, external }) => kind === "import-statement" && !external)
      .map(({ path }) => `./${basename(path)}`),
  ]);
  const { dependencies } = JSON.parse(readFileSync(join(web, "package.json"), "utf8"));
  return { archives: Object.fromEntries(archives), needs: Object.fromEntries(needs), versions: dependencies };
}
