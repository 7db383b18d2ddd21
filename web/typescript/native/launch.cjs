// Starts the runner in the user's Node. It is plain JavaScript, because the transpiler has yet to be installed.
const { spawnSync } = require("node:child_process");
const { writeSync } = require("node:fs");
const { join } = require("node:path");
const { install } = require("./install.cjs");

const MEMORY_MB = 512;

function launch() {
  if (Number.parseInt(process.versions.node, 10) < 20)
    throw new Error(`it needs Node 20 or later, and this is ${process.version}`);
  const modules = join(install("runner", ["sucrase", "@babel/parser", "comment-parser", "base64-js"]), "node_modules");
  const flags = [`--max-old-space-size=${MEMORY_MB}`, "--require", join(modules, "sucrase/register/ts.js")];
  const { status, signal } = spawnSync(
    process.execPath,
    [...flags, join(__dirname, "main.ts"), ...process.argv.slice(2)],
    {
      // The protocol moves to descriptors 3 and 4, where nothing that the user's code starts can write into it.
      stdio: ["ignore", 2, 2, 0, 1],
      env: { ...process.env, NODE_PATH: modules },
    },
  );
  // Otherwise the engine would take V8's whole report as the reason.
  const reason = `out of memory (a runner may use ${MEMORY_MB} MB)`;
  if (signal === "SIGABRT") writeSync(1, `${JSON.stringify({ method: "died", params: { reason } })}\n`);
  return status ?? 1;
}

try {
  process.exitCode = launch();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
