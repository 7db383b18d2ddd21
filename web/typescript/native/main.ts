// The runner's host in the user's Node. It speaks the protocol, one message a line, until its input closes.
import { createReadStream, writeSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { ADAPTERS } from "../adapters";
import { serve } from "../runner/server";
import { failOwner } from "../runner/task";
import { packagesIn } from "./packages";
import { seal } from "./seal";

/** The descriptors that launch.cjs passes on. */
const [INCOMING, OUTGOING] = [3, 4];

/** It waits for the pipe, since the code that prints may never yield again. */
function send(message: string): void {
  const bytes = Buffer.from(`${message}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += writeSync(OUTGOING, bytes, sent);
}

// The script sees itself as the program that Node was started with.
const file = resolve(process.argv[2] || "source.ts");
process.argv.splice(1, 2, file);
const { exit } = process;
const receive = serve({ send, ...packagesIn(dirname(file)) }, ADAPTERS);
seal();
process.on("uncaughtException", failOwner).on("unhandledRejection", failOwner);
createInterface({ input: createReadStream("", { fd: INCOMING }) })
  .on("line", receive)
  .on("close", () => exit(0));
