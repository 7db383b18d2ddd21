import { OUT_OF_MEMORY, startGo } from "../go";
import { serveRunner } from "./serve";

/** What wasm/gorunner/main.go serves. */
interface GoRunner {
  receive(message: string): void;
  print(text: string): void;
}

serveRunner(async ({ wasm }, engine) => {
  if (!wasm) throw new Error("the Go runner was not handed its program");
  Object.assign(globalThis, { sendToEngine: engine.send });
  const runner: GoRunner = await startGo(wasm, {
    print: (text) => runner.print(text),
    died: (reason) => engine.died(reason === OUT_OF_MEMORY ? `${reason} (a runner may use 512 MB)` : reason),
  });
  return (message) => runner.receive(message);
});
