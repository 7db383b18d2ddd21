import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { addAsset, cacheDir, contentsOf, remembered, root, run, xz } from "./output";
import { withDirectJumps } from "./wasm-jumps";
import { withJoinedData, withMemoryLimit } from "./wasm-module";

// Without inlining the engine is about a twelfth smaller. The packages that handle every token keep it.
const HOT_PACKAGES = [
  "runtime",
  "internal/...",
  "strings",
  "encoding/json",
  "github.com/tidwall/...",
  "loupe/core/openai",
  "loupe/core/internal/wire",
];
const SMALL = ["-gcflags=all=-l", ...HOT_PACKAGES.map((pattern) => `-gcflags=${pattern}=`)];

const RECIPE = contentsOf(
  "build/go.ts",
  "build/output.ts",
  "build/wasm-jumps.ts",
  "build/wasm-module.ts",
  "build/wasm-instructions.ts",
);

const COMPRESSORS = {
  gzip: { extension: "gzbin", compress: promisify(gzip) },
  xz: { extension: "xzbin", compress: xz },
  slowestXZ: { extension: "xzbin", compress: (program: Uint8Array) => xz(program, 9) },
};

interface Build {
  small?: boolean;
  /** A build tag, which makes another program of the same folder. */
  tag?: string;
  maxMemoryBytes?: number;
  compression?: keyof typeof COMPRESSORS;
}

/** Programs are compiled one by one, so that each finds the packages that it shares with the last. */
let compiling: Promise<unknown> = Promise.resolve();

function compile(folder: string, name: string, flags: string[]): Promise<Buffer> {
  const output = join(cacheDir, `${name}.wasm`);
  const args = ["build", "-C", root, "-trimpath", "-buildvcs=false", "-ldflags=-s -w", ...flags, "-o", output];
  compiling = compiling.then(() => run("go", [...args, `./wasm/${folder}`], { env: { GOOS: "js", GOARCH: "wasm" } }));
  return compiling.then(() => readFileSync(output));
}

/** Builds a program of wasm/ and adds it to the site. */
export async function addGoProgram(folder: string, build: Build): Promise<Asset> {
  const { extension, compress } = COMPRESSORS[build.compression ?? "gzip"];
  const name = build.tag ? `${build.tag}-${folder}` : folder;
  const linked = await compile(folder, name, [`-tags=${build.tag ?? ""}`, ...(build.small ? SMALL : [])]);
  const compressed = await remembered(`${name}.wasm`, [linked, Buffer.from(JSON.stringify(build)), ...RECIPE], () => {
    const program = withJoinedData(withDirectJumps(linked));
    return compress(build.maxMemoryBytes ? withMemoryLimit(program, build.maxMemoryBytes) : program);
  });
  return addAsset(`${name}.wasm.${extension}`, compressed);
}
