import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";

export const web = fileURLToPath(new URL("..", import.meta.url));
export const root = join(web, "..");
export const dist = join(root, "dist");
export const cacheDir = join(root, ".cache", "build");
mkdirSync(cacheDir, { recursive: true });

export const goRoot = execFileSync("go", ["env", "GOROOT"], { cwd: root, encoding: "utf8" }).trim();

export function hashOf(content: Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 10);
}

/** Writes a file under a name that changes with its content, so that it can be cached for ever. */
export function addAsset(name: string, content: Uint8Array): Asset {
  const path = `assets/${name.replace(".", `-${hashOf(content)}.`)}`;
  mkdirSync(join(dist, "assets"), { recursive: true });
  writeFileSync(join(dist, path), content);
  return { path, size: content.length };
}

/** The files now in dist/, by their paths in the site, in order. */
export function siteFiles(): string[] {
  return readdirSync(dist, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(dist, path)).isFile())
    .map((path) => path.replaceAll(sep, "/"))
    .sort();
}

const BUNDLED = { absWorkingDir: web, bundle: true, minify: true, format: "esm", target: "es2022" } as const;

/** Writes a module and those that it imports on demand. It returns the paths that load at once, the module's first. */
export function addSplitModule(name: string, entry: string, options: BuildOptions): string[] {
  const { metafile } = buildSync({
    ...BUNDLED,
    ...options,
    entryPoints: { [name]: entry },
    splitting: true,
    outdir: join(dist, "assets"),
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    metafile: true,
  });
  return Object.entries(metafile.outputs)
    .filter(([, { entryPoint }]) => entryPoint === entry)
    .flatMap(([path, { imports }]) => [
      path,
      ...imports.filter(({ kind, external }) => kind === "import-statement" && !external).map(({ path }) => path),
    ])
    .map((path) => `assets/${basename(path)}`);
}

export function bundle(entry: string, options: BuildOptions = {}): Uint8Array {
  const { outputFiles } = buildSync({
    ...BUNDLED,
    entryPoints: [entry],
    ...options,
    // It must come from the toolchain that built the programs.
    alias: { "go-wasm-exec": join(goRoot, "lib/wasm/wasm_exec.js"), ...options.alias },
    write: false,
  });
  if (!outputFiles[0]) throw new Error(`${entry} gave no output`);
  return outputFiles[0].contents;
}

/** Runs a program to its end, and returns what it printed. Its errors go to the terminal. */
export async function run(program: string, args: string[], { input, env }: RunOptions = {}): Promise<Buffer> {
  const child = spawn(program, args, { cwd: web, env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.end(input);
  const [output, [status]] = await Promise.all([buffer(child.stdout), once(child, "close")]);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed`);
  return output;
}

interface RunOptions {
  input?: Uint8Array;
  env?: Record<string, string>;
}

/**
 * Compresses a large file, to be inflated in the browser. Named *.gzbin, it is
 * small on hosts that do not compress, and no host inflates it on the way.
 */
export function gzipped(name: string, content: Uint8Array): Uint8Array {
  const kept = placeInCache(name, [content]);
  if (!existsSync(kept)) writeFileSync(kept, gzipSync(content));
  return readFileSync(kept);
}

const XZ = `import lzma, sys
filters = [{"id": lzma.FILTER_LZMA2, "preset": int(sys.argv[1]), "dict_size": 1 << 25, "lc": 4, "pb": 0}]
sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_CRC32, filters=filters))`;

/** For a file named *.xzbin. It is a third smaller than gzip, but slower to make and to inflate. */
export function xz(content: Uint8Array, preset = 5): Promise<Uint8Array> {
  return run("python3", ["-c", XZ, String(preset)], { input: content });
}

/** Makes something slow, unless the last build made it from the same inputs. */
export async function remembered(
  name: string,
  inputs: Uint8Array[],
  make: () => Promise<Uint8Array>,
): Promise<Uint8Array> {
  const kept = placeInCache(name, inputs);
  if (!existsSync(kept)) writeFileSync(kept, await make());
  return readFileSync(kept);
}

/** The path for what these inputs make. What other inputs made under the name is deleted. */
export function placeInCache(name: string, inputs: Uint8Array[]): string {
  const file = `${name}-${hashOf(Buffer.concat(inputs))}`;
  for (const old of readdirSync(cacheDir))
    if (old.startsWith(`${name}-`) && old !== file) rmSync(join(cacheDir, old), { recursive: true });
  return join(cacheDir, file);
}

/** The content of files below web/. */
export const contentsOf = (...paths: string[]): Buffer[] => paths.map((path) => readFileSync(join(web, path)));
