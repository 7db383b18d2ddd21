import init, { decompress } from "brotli-dec-wasm/web";
import decoder from "brotli-dec-wasm/web/bg.wasm";

/** Chromium decodes Brotli only where a host labels it so, which a plain static host does not. */
export async function unbrotli(compressed: ArrayBuffer): Promise<Uint8Array<ArrayBuffer>> {
  await init({ module_or_path: decoder });
  return decompress(new Uint8Array(compressed)) as Uint8Array<ArrayBuffer>;
}
