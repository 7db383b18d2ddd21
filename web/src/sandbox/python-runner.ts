import type { loadPyodide } from "pyodide";
import { messageOf } from "../engine/messages";
import { type EngineLink, serveRunner } from "./serve";

/** Set by the build: the "info" of Pyodide's lock file. Its packages are not served. */
declare const PYODIDE_BUILD: object;

const MAX_MEMORY_BYTES = 512 << 20;
const PAGE_BYTES = 65536;
// Pyodide insists on an address for its files. Nothing is fetched from it.
const NOWHERE = "https://pyodide.invalid/";

serveRunner(async ({ loader, glue, wasm, stdlib, snapshot }, engine) => {
  if (!loader || !glue || !wasm || !stdlib || !snapshot) throw new Error("the Python runner was not handed its files");
  limitMemory();
  const handed: Record<string, Response> = {
    "pyodide.asm.wasm": inflate(wasm, "application/wasm"),
    "python_stdlib.zip": new Response(stdlib),
  };
  const realFetch = fetch;
  globalThis.fetch = async (url) => handed[String(url).slice(NOWHERE.length)] ?? Response.error();
  const [{ loadPyodide: load }, { default: createPyodideModule }, memory] = await Promise.all([
    importModule<{ loadPyodide: typeof loadPyodide }>(loader),
    importModule<{ default: never }>(glue),
    inflate(snapshot).arrayBuffer(),
  ]);
  const pyodide = await load({
    indexURL: NOWHERE,
    packageBaseUrl: NOWHERE,
    lockFileContents: JSON.stringify({ info: PYODIDE_BUILD, packages: {} }),
    createPyodideModule,
    _loadSnapshot: memory,
  });
  globalThis.fetch = realFetch;
  reportDeath(pyodide, engine);
  return pyodide.pyimport("loupe.runner.server").start(engine.send);
});

function inflate(gzipped: ArrayBuffer, type = "application/octet-stream"): Response {
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "content-type": type } });
}

async function importModule<Module>(gzipped: ArrayBuffer): Promise<Module> {
  return import(URL.createObjectURL(await inflate(gzipped, "text/javascript").blob()));
}

/** Pyodide's memory may grow to 4 GB. A growth that fails reaches Python as a MemoryError. */
function limitMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (this: WebAssembly.Memory, pages: number) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MAX_MEMORY_BYTES) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

/** After a fatal error Python answers no more, and without a word the engine would see only a timeout. */
function reportDeath(pyodide: object, engine: EngineLink): void {
  const { _api: internals } = pyodide as { _api: { on_fatal(error: unknown): void } };
  internals.on_fatal = (error) => {
    const cause = messageOf(error);
    engine.died(/call stack|too much recursion/i.test(cause) ? "stack overflow: the recursion is too deep" : cause);
  };
}
