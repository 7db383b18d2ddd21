import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir, gzipped, root } from "./output";

const MEMORY_SECTION = 5;
const PAGE_BYTES = 65536;

// Without inlining the engine is about a twelfth smaller. The packages that handle every token keep it.
const HOT_PACKAGES = [
  "runtime",
  "internal/...",
  "strings",
  "encoding/json",
  "github.com/tidwall/...",
  "loupe/core/openai",
];
const SMALL = ["-gcflags=all=-l", ...HOT_PACKAGES.map((pattern) => `-gcflags=${pattern}=`)];

interface Build {
  small?: boolean;
  maxMemoryBytes?: number;
  compress?: typeof gzipped;
}

/** Builds a program of wasm/ and returns it compressed. */
export function buildGo(name: string, { small, maxMemoryBytes, compress = gzipped }: Build): Uint8Array {
  const output = join(cacheDir, `${name}.wasm`);
  execFileSync(
    "go",
    [
      "build",
      "-trimpath",
      "-buildvcs=false",
      "-ldflags=-s -w",
      ...(small ? SMALL : []),
      "-o",
      output,
      `./wasm/${name}`,
    ],
    {
      cwd: root,
      env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
      stdio: "inherit",
    },
  );
  const program = readFileSync(output);
  return compress(name, maxMemoryBytes ? withMemoryLimit(program, maxMemoryBytes) : program);
}

/** Gives a module's memory a maximum, for which Go's linker has no flag. */
function withMemoryLimit(module: Buffer, bytes: number): Buffer {
  let at = 8; // past the magic number and the version
  const readNumber = (): number => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = module.readUInt8(at++);
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return value;
    }
  };
  for (;;) {
    const start = at;
    const id = module.readUInt8(at++);
    const size = readNumber();
    const end = at + size;
    if (id === MEMORY_SECTION) {
      at += 2; // one memory, with no maximum
      const section = [1, 1, ...leb128(readNumber()), ...leb128(bytes / PAGE_BYTES)];
      return Buffer.concat([
        module.subarray(0, start),
        Buffer.from([id, section.length, ...section]),
        module.subarray(end),
      ]);
    }
    at = end;
  }
}

function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >>> 7)];
}
