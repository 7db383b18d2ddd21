/** A built file: its path below the site's root, and its size in bytes. */
interface Asset {
  path: string;
  size: number;
}

/** A part of the service, which runs in a worker of its own. */
interface ServiceModule {
  label: string;
  wasm: Asset;
}

/** Set by the build. A runner is its worker's script and the files that the script is handed. */
declare const ASSETS: {
  engine: ServiceModule;
  workbench: ServiceModule;
  engineWorker: Asset;
  xzWorker: Asset;
  markdown: Asset;
  markdownWorker: Asset;
  localModel: { frame: Asset; script: Asset; wasm: Asset };
  catalog: Asset;
  wordVectors: Asset;
  sandbox: Asset;
  runners: Record<string, { label: string; script: Asset; files: Record<string, Asset> }>;
};

/** The Go toolchain's wasm_exec.js, which defines the class Go. */
declare module "go-wasm-exec";

declare module "pdfjs-dist/legacy/build/pdf.worker.mjs";

declare module "*.css";
