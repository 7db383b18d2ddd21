/** A built file: its path below the site's root, and its size in bytes. */
interface Asset {
  path: string;
  size: number;
}

/** Set by the build. A runner is its worker's script and the files that the script is handed. */
declare const ASSETS: {
  engine: Asset;
  engineWorker: Asset;
  markdown: Asset;
  markdownWorker: Asset;
  catalog: Asset;
  agentsYAML: Asset;
  sandbox: Asset;
  runners: Record<string, { label: string; script: Asset; files: Record<string, Asset> }>;
};

/** The Go toolchain's wasm_exec.js, which defines the class Go. */
declare module "go-wasm-exec";

declare module "pdfjs-dist/legacy/build/pdf.worker.mjs";

/** The bundler turns it into its bytes. */
declare module "brotli-dec-wasm/web/bg.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.css";
