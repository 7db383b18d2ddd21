// The engine's worker: it holds the WebAssembly program, the model's key while
// a request lasts, and the connections to the runners.

import { startGo } from "../../go";
import { localTransport } from "../local/transport";
import type { Progress } from "../options";
import { directly, exchange, type Transport } from "./exchange";
import { type FromWorker, messageOf, type RequestServices, type ToolResponse, type ToWorker } from "./messages";
import { throughRelay } from "./relay";

/** What wasm/internal/browser serves. */
interface Engine {
  begin(request: number, method: string, params: string, host: ReturnType<typeof hostFor>): void;
  cancel(request: number): void;
}

let engine: Engine | undefined;
let lastID = 0;
const questions = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
const startingRunners = new Map<number, (error: Error) => void>();

function post(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function answerTo(ask: (question: number) => void): Promise<unknown> {
  return new Promise((resolve, reject) => {
    questions.set(++lastID, { resolve, reject });
    ask(lastID);
  });
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  switch (data.kind) {
    case "load":
      try {
        engine = await startGo<Engine>(data.wasm, { print() {}, died: (reason) => post({ kind: "died", reason }) });
        post({ kind: "ready" });
      } catch (error) {
        post({ kind: "died", reason: messageOf(error) });
      }
      break;
    case "begin":
      engine?.begin(data.request, data.method, data.params, hostFor(data.request, data.relaySite));
      break;
    case "cancel":
      engine?.cancel(data.request);
      break;
    case "answer":
      if (data.error === undefined) questions.get(data.question)?.resolve(data.value);
      else questions.get(data.question)?.reject(new Error(data.error));
      questions.delete(data.question);
      break;
    case "runnerFailed":
      startingRunners.get(data.runner)?.(new Error(data.reason));
  }
};

const toLocalModel = localTransport((body, port) => post({ kind: "askLocalModel", body, port }, [port]));

/** The object behind the Go type browser in wasm/internal/browser. */
function hostFor(request: number, relaySite: string | undefined) {
  const ask =
    (service: keyof RequestServices) =>
    (...args: unknown[]) =>
      answerTo((question) => post({ kind: "ask", request, question, service, args }));
  const confined: Transport = async ({ signal: _, ...outgoing }) => {
    const { body, ...head } = (await ask("fetchForTool")(outgoing)) as ToolResponse;
    return { ...head, body: body.stream() };
  };
  const relayOr =
    (otherwise: Transport): Transport =>
    async (outgoing) => {
      const relayed = relaySite ? await throughRelay(relaySite, outgoing) : undefined;
      if (relayed) await ask("relayed")(new URL(outgoing.url).origin);
      return relayed ?? otherwise(outgoing);
    };
  return {
    emit(events: string, wait: boolean) {
      const send = (question?: number) => post({ kind: "events", request, events, question });
      return wait ? answerTo(send) : send();
    },
    finish: (answer: string) => post({ kind: "finished", request, answer }),
    fetch: exchange.bind(undefined, relayOr(directly)),
    fetchForTool: exchange.bind(undefined, relayOr(confined)),
    fetchLocalModel: exchange.bind(undefined, toLocalModel),
    permit: ask("permit"),
    playModel: ask("playModel"),
    listFiles: ask("listFiles"),
    readFile: ask("readFile"),
    writeFile: ask("writeFile"),
    removeFile: ask("removeFile"),
    cacheGet: ask("cacheGet"),
    cachePut: ask("cachePut"),
    wordVectors: ask("wordVectors"),
    startRunner,
  };
}

/** Has the page start a sandbox, with which this worker then speaks directly. */
function startRunner(language: string, receive: (message: string) => void) {
  const runner = ++lastID;
  const { port1: port, port2: farEnd } = new MessageChannel();
  let work: Progress | undefined;
  const ready = new Promise<void>((resolve, reject) => {
    startingRunners.set(runner, reject);
    port.onmessage = ({ data }: MessageEvent<unknown>) => {
      if (data !== "ready") return reject(new Error(String(data)));
      port.onmessage = ({ data: message }: MessageEvent<string | Progress>) => {
        if (language !== "toolkits" || typeof message === "string") return receive(String(message));
        work = message;
        post({ kind: "working", progress: work });
      };
      resolve();
    };
  }).finally(() => startingRunners.delete(runner));
  post({ kind: "startRunner", runner, language, port: farEnd }, [farEnd]);
  return {
    ready,
    send: (message: string) => port.postMessage(message),
    kill() {
      port.onmessage = null;
      port.close();
      if (work) post({ kind: "working", progress: { ...work, loaded: work.total } });
      startingRunners.get(runner)?.(new Error("it was stopped"));
      post({ kind: "killRunner", runner });
    },
  };
}
