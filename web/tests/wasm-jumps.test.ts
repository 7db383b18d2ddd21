import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { goRoot, web } from "../build/output";
import { withDirectJumps } from "../build/wasm-jumps";
import { withJoinedData } from "../build/wasm-module";

test("a Go program that the build has amended is smaller, and loops, resumes and recovers as before", () => {
  const path = test.info().outputPath("jumps.wasm");
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  execFileSync("go", ["build", "-o", path, "./tests/testdata/jumps"], { cwd: web, env });
  const linked = readFileSync(path);
  const rewritten = withDirectJumps(linked);
  writeFileSync(path, withJoinedData(rewritten));

  const { stderr } = spawnSync(process.execPath, [join(goRoot, "lib/wasm/wasm_exec_node.js"), path], { env: {} });
  expect(String(stderr)).toBe("111 2001000 168 13 -6\n");
  expect(rewritten.length).toBeLessThan(0.99 * linked.length);
});
