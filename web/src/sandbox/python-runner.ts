import { unzipSync } from "fflate";
import type { loadPyodide, PyodideAPI } from "pyodide";
import { messageOf } from "../api/engine/messages";
import { gunzip } from "../api/gunzip";
import { importModule } from "./modules";
import { type EngineLink, serveRunner } from "./serve";

/** Set by the build: the "info" of Pyodide's lock file. Its packages are not served. */
declare const PYODIDE_BUILD: object;

const MAX_MEMORY_BYTES = 512 << 20;
const PAGE_BYTES = 65536;
const EFBIG = 22;
// Pyodide insists on an address for its files. Nothing is fetched from it.
const NOWHERE = "https://pyodide.invalid/";

serveRunner(async ({ interpreter = new ArrayBuffer(0), index }, engine) => {
  const files = unzipSync(new Uint8Array(interpreter)) as Record<string, Uint8Array<ArrayBuffer>>;
  const { loader, glue, wasm, stdlib, snapshot } = files;
  if (!loader || !glue || !wasm || !stdlib || !snapshot || !index)
    throw new Error("the Python runner was not handed its files");
  limitMemory();
  const handed: Record<string, Response> = {
    "pyodide.asm.wasm": new Response(wasm, { headers: { "content-type": "application/wasm" } }),
    "python_stdlib.zip": new Response(stdlib),
  };
  const realFetch = fetch;
  globalThis.fetch = async (url) => handed[String(url).slice(NOWHERE.length)] ?? Response.error();
  const [{ loadPyodide: load }, { default: createPyodideModule }] = await Promise.all([
    importModule<{ loadPyodide: typeof loadPyodide }>(loader),
    importModule<{ default(settings: object): Promise<Emscripten> }>(glue),
  ]);
  let restoreTrampoline = () => {};
  const pyodide = await load({
    indexURL: NOWHERE,
    packageBaseUrl: NOWHERE,
    lockFileContents: JSON.stringify({ info: PYODIDE_BUILD, packages: {} }),
    createPyodideModule: (async (settings: object) => {
      const module = await createPyodideModule(settings);
      restoreTrampoline = saveTrampoline(module);
      return module;
    }) as never,
    _loadSnapshot: snapshot,
  });
  restoreTrampoline();
  globalThis.fetch = realFetch;
  reportDeath(pyodide, engine);
  const { ROOT, MAX_FILE_BYTES } = pyodide.pyimport("loupe.browser.workspace");
  const takeRefused = limitFiles(pyodide.FS as never, ROOT, MAX_FILE_BYTES);
  const download = unpacker(pyodide.FS, pyodide.pyimport("loupe.browser.packages").ROOT, engine);
  return pyodide.pyimport("loupe.browser.host").start(engine.send, takeRefused, await gunzip(index).text(), download);
});

/** Returns the download of Python's packages module, which takes the archives' names as JSON. */
function unpacker(fs: PyodideAPI["FS"], root: string, engine: EngineLink): (names: string) => Promise<void> {
  const folders = new Set<string>();
  const unpack = async (archive: ArrayBuffer) => {
    const files = unzipSync(new Uint8Array(await gunzip(archive).arrayBuffer()));
    for (const [name, content] of Object.entries(files)) {
      const path = `${root}/${name}`;
      const folder = path.slice(0, path.lastIndexOf("/"));
      if (!folders.has(folder)) fs.mkdirTree(folder);
      folders.add(folder);
      fs.writeFile(path, content, { canOwn: true });
    }
  };
  return async (names) => void (await Promise.all((await engine.download(JSON.parse(names))).map(unpack)));
}

interface Emscripten {
  HEAP32: Int32Array;
  __PyRuntime: number;
  __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET: number;
}

/**
 * CPython calls C through a trampoline that it picks for the JavaScript engine at hand, and the snapshot overwrites
 * the choice with Node's. That one may pass through JavaScript, across which no call can be suspended.
 */
function saveTrampoline(module: Emscripten): () => void {
  const slot = (module.__PyRuntime + (module.HEAP32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4] ?? 0)) / 4;
  const chosen = module.HEAP32.slice(slot, slot + 1);
  return () => module.HEAP32.set(chosen, slot);
}

/** Pyodide's memory may grow to 4 GB. A growth that fails reaches Python as a MemoryError. */
function limitMemory(): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (this: WebAssembly.Memory, pages: number) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MAX_MEMORY_BYTES) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

interface FileNode {
  id: number;
  usedBytes?: number;
}

/** The part of Emscripten's file system through which every file grows or moves. */
interface FileSystem {
  ErrnoError: new (errno: number) => object;
  getPath(node: FileNode): string;
  filesystems: {
    MEMFS: {
      ops_table: {
        dir: { node: { rename(node: FileNode, folder: FileNode, name: string): void } };
        file: {
          node: { setattr(node: FileNode, attributes: { size?: number }): void };
          stream: {
            write(stream: { node: FileNode }, data: unknown, from: number, length: number, at: number): number;
          };
        };
      };
    };
  };
}

/**
 * Fails each system call that would put a file of more than maxBytes under root.
 * Returns the take_refused of Python's workspace module.
 */
function limitFiles(fs: FileSystem, root: string, maxBytes: number): () => number[] {
  const refused = new Map<FileNode, number>();
  const check = (node: FileNode, size = 0, place = node) => {
    if (size <= maxBytes || !`${fs.getPath(place)}/`.startsWith(`${root}/`)) return;
    refused.set(node, node.id);
    throw new fs.ErrnoError(EFBIG);
  };
  const { dir, file } = fs.filesystems.MEMFS.ops_table;
  const [{ rename }, { setattr }, { write }] = [dir.node, file.node, file.stream];
  dir.node.rename = (node, folder, name) => {
    check(node, node.usedBytes, folder);
    rename(node, folder, name);
  };
  file.node.setattr = (node, attributes) => {
    check(node, attributes.size);
    if (attributes.size === 0 && refused.has(node)) refused.set(node, 0);
    setattr(node, attributes);
  };
  file.stream.write = (stream, data, from, length, at) => {
    check(stream.node, at + length);
    return write(stream, data, from, length, at);
  };
  return () => {
    const inodes = [...refused.values()];
    refused.clear();
    return inodes;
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
