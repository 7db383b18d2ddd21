// The runners of typed-in Go. Package golang says which code needs the full one.
import { addGoProgram } from "./go";
import { addAsset, bundle } from "./output";

const RUNNER_MEMORY_BYTES = 512 << 20;

export async function goRunners(): Promise<typeof ASSETS.runners> {
  const build = { maxMemoryBytes: RUNNER_MEMORY_BYTES, compression: "xz" } as const;
  const [full, lean] = await Promise.all([
    addGoProgram("gorunner", build),
    addGoProgram("gorunner", { ...build, tag: "lean" }),
  ]);
  const script = addAsset("go-runner.js", bundle("src/sandbox/go-runner.ts"));
  return {
    go: { label: "Go runner", script, files: { wasm: lean } },
    "go-full": { label: "Go runner with HTTP, time zones and SDKs", script, files: { wasm: full } },
  };
}
