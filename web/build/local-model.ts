import { readFileSync } from "node:fs";
import { join } from "node:path";
import { addAsset, bundle, gzipped, web } from "./output";

/** What runs a model in the page. The weights are added apart, by weights.ts. */
export function localModelAssets(): Record<"frame" | "script" | "wasm", Asset> {
  const wasm = readFileSync(join(web, "node_modules/@wllama/wllama/esm/wasm/wllama.wasm"));
  return {
    frame: addAsset("llama.html", readFileSync(join(web, "src/api/local/frame.html"))),
    script: addAsset("llama.js", bundle("src/api/local/worker.ts", { format: "iife" })),
    wasm: addAsset("llama.wasm.gzbin", gzipped("llama", wasm)),
  };
}
