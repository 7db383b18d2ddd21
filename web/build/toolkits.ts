// The assets of the built-in toolkits. None of them is part of the first download.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addGoProgram } from "./go";
import { addAsset, bundle, gzipped, root, run, web } from "./output";

const TOOLKITS_MEMORY_BYTES = 768 << 20;

export async function catalogAsset(): Promise<Asset> {
  return addAsset("catalog.json", await run("go", ["run", "-C", root, "./wasm/toolkits"]));
}

export async function toolkitRunners(): Promise<typeof ASSETS.runners> {
  const script = addAsset("library-runner.js", bundle("src/sandbox/library-runner.ts"));
  const packed = (name: string, content: Uint8Array) => addAsset(`${name}.gzbin`, gzipped(name, content));
  const pglite = (name: string) =>
    packed(name, readFileSync(join(web, "node_modules/@electric-sql/pglite/dist", name)));
  // Both libraries name Node's modules on paths that a browser never takes.
  const library = (name: string) => packed(`${name}.js`, bundle(`src/sandbox/${name}.ts`, { external: ["node:*"] }));
  const programScript = addAsset("toolkits-runner.js", bundle("src/sandbox/toolkits-runner.ts"));
  const program = async (name: string, label: string) => ({
    label,
    script: programScript,
    files: { wasm: await addGoProgram(name, { maxMemoryBytes: TOOLKITS_MEMORY_BYTES }) },
  });
  const [toolkits, mcp] = await Promise.all([program("toolkits", "Toolkits"), program("mcp", "MCP client")]);
  return {
    toolkits,
    mcp,
    pdf: {
      label: "PDF reader",
      script,
      files: { library: library("pdf"), cmaps: packed("cmaps.json", characterMaps()) },
    },
    postgres: {
      label: "Postgres",
      script,
      files: {
        library: library("postgres"),
        server: pglite("pglite.wasm"),
        initdb: pglite("initdb.wasm"),
        data: pglite("pglite.data"),
      },
    },
  };
}

/** pdf.js's character maps as one JSON object, in base64 by file name. */
function characterMaps(): Uint8Array {
  const folder = join(web, "node_modules/pdfjs-dist/cmaps");
  const maps = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "base64")]);
  return Buffer.from(JSON.stringify(Object.fromEntries(maps)));
}
