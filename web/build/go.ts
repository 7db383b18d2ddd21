import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir, gzipped, root } from "./output";
import { withDirectJumps } from "./wasm-jumps";
import { withMemoryLimit } from "./wasm-module";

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
  const program = withDirectJumps(readFileSync(output));
  return compress(name, maxMemoryBytes ? withMemoryLimit(program, maxMemoryBytes) : program);
}
