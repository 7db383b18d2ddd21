// Runs wasm/toolkits or wasm/mcp, whichever it is handed.

import { gunzip } from "../api/gunzip";
import { startGo } from "../go";
import { serveRunner } from "./serve";

serveRunner(async ({ wasm }, engine) => {
  if (!wasm) throw new Error("the runner was not handed its program");
  Object.assign(globalThis, { sendToEngine: engine.send, reportProgress: engine.progress });
  const toolkits = await startGo<{ receive(message: string): void }>(gunzip(wasm).body, {
    print() {},
    died: engine.died,
  });
  return (message) => toolkits.receive(message);
});
