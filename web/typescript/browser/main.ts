// The runner's host in the sandbox.
import type { EngineLink } from "../../src/sandbox/serve";
import { ADAPTERS } from "../adapters";
import { Failed, FILENAME } from "../runner/errors";
import type { Host } from "../runner/host";
import { serve } from "../runner/server";
import { failOwner } from "../runner/task";
import { carryContext, contextHelpers, contextWrappings } from "./async-context";
import { type Index, Libraries } from "./libraries";
import { memoryHelpers, memoryWrappings } from "./memory";

export default function start(index: Index, engine: EngineLink): (message: string) => void {
  carryContext();
  // As much of Node's as scripts and clients use. It has no "versions", by which a library would take this for Node.
  Object.assign(globalThis, { process: { env: {}, argv: ["node", `/${FILENAME}`], stdout: {}, stderr: {}, on() {} } });
  // OpenAI's client refuses to run where it sees this, lest a page show its key. The one that it has here is made up.
  Reflect.deleteProperty(globalThis, "WorkerNavigator");
  addEventListener("unhandledrejection", (event) => failOwner(event.reason));
  addEventListener("error", (event) => {
    event.preventDefault();
    failOwner(event.error);
  });

  const libraries = new Libraries(index, engine.download);
  const host: Host = {
    send: engine.send,
    load: (specifier) => libraries.load(specifier),
    versionOf: async (name) => index.versions[name] ?? "",
    read(specifier) {
      throw new Failed(`The page cannot import ${specifier}: a source there is one file.`);
    },
    instrument: (source) => [...memoryWrappings(source), ...contextWrappings(source)],
    helpers: { ...contextHelpers, ...memoryHelpers(engine.died) },
  };
  return serve(host, ADAPTERS);
}
