import type { Assets } from "./assets";
import { type FromWorker, messageOf, type RequestServices, type ToWorker } from "./engine/messages";
import type { LocalConnection } from "./local/connection";
import { Sandboxes } from "./sandboxes";
import type { RunEvent } from "./types.gen";

export interface EngineRequest {
  method: string;
  params: object;
  services: RequestServices;
  /** The site through whose relay to fetch, if any. */
  relaySite?: string;
  signal?: AbortSignal;
  /** Calls taken, if that is given, once the events have been dealt with. */
  onEvents?(events: RunEvent[], taken?: () => void): void;
}

interface OpenRequest extends EngineRequest {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** One life of a worker of the service, with the sandboxes that it starts. */
export class Connection {
  /** Set once the engine has died or been closed. A new connection is then needed. */
  failure: Error | undefined;

  readonly #worker: Worker;
  readonly #sandboxes: Sandboxes;
  readonly #requests = new Map<number, OpenRequest>();
  /** What waits to be posted until the engine has loaded. */
  #queue: ToWorker[] | undefined = [];
  #lastRequest = 0;

  constructor(
    private readonly assets: Assets,
    { label, wasm }: ServiceModule,
    private readonly local: LocalConnection,
  ) {
    this.#sandboxes = new Sandboxes(assets);
    this.#worker = new Worker(assets.url(ASSETS.engineWorker));
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#receive(data);
    this.#worker.onerror = () => this.close(`${ASSETS.engineWorker.path} could not be loaded; try again`);
    assets.load(label, [wasm]).then(
      ([wasm]) => wasm && this.#worker.postMessage({ kind: "load", wasm } satisfies ToWorker, [wasm]),
      (error) => this.close(messageOf(error)),
    );
  }

  send(request: EngineRequest): Promise<unknown> {
    const id = ++this.#lastRequest;
    const cancel = () => {
      if (this.#queue) this.#requests.get(id)?.reject(new Error("cancelled before the engine had loaded"));
      this.#post({ kind: "cancel", request: id });
    };
    return new Promise((resolve, reject) => {
      request.signal?.throwIfAborted();
      this.#post({
        kind: "begin",
        request: id,
        method: request.method,
        params: JSON.stringify(request.params),
        relaySite: request.relaySite,
      });
      this.#requests.set(id, { ...request, resolve, reject });
      request.signal?.addEventListener("abort", cancel);
    }).finally(() => {
      this.#requests.delete(id);
      request.signal?.removeEventListener("abort", cancel);
    });
  }

  close(reason: string): void {
    this.failure ??= new Error(reason);
    this.#worker.terminate();
    this.#sandboxes.stopAll();
    for (const request of this.#requests.values()) request.reject(this.failure);
  }

  #post(message: ToWorker): void {
    if (this.#queue) this.#queue.push(message);
    else this.#worker.postMessage(message);
  }

  #receive(message: FromWorker): void {
    switch (message.kind) {
      case "ready": {
        const queue = this.#queue ?? [];
        this.#queue = undefined;
        for (const queued of queue) if ("request" in queued && this.#requests.has(queued.request)) this.#post(queued);
        break;
      }
      case "died":
        this.close(`the engine crashed, and starts anew on its next use: ${message.reason}`);
        break;
      case "events": {
        const { request, events, question } = message;
        const taken = question === undefined ? undefined : () => this.#post({ kind: "answer", question });
        this.#requests.get(request)?.onEvents?.(JSON.parse(events), taken);
        break;
      }
      case "finished": {
        const request = this.#requests.get(message.request);
        const { result, error }: { result?: unknown; error?: string } = JSON.parse(message.answer);
        if (error === undefined) request?.resolve(result);
        else request?.reject(new Error(error));
        break;
      }
      case "ask":
        void this.#answer(message);
        break;
      case "askLocalModel":
        void this.local.complete(message.body, message.port);
        break;
      case "working":
        this.assets.onProgress?.(message.progress);
        break;
      case "startRunner":
        this.#sandboxes
          .start(message.runner, message.language, message.port)
          .catch((error) => this.#post({ kind: "runnerFailed", runner: message.runner, reason: messageOf(error) }));
        break;
      case "killRunner":
        this.#sandboxes.stop(message.runner);
    }
  }

  async #answer({ request, question, service, args }: Extract<FromWorker, { kind: "ask" }>): Promise<void> {
    try {
      const services = this.#requests.get(request)?.services;
      if (!services) throw new Error("the request has ended");
      this.#post({ kind: "answer", question, value: await Reflect.apply(services[service], services, args) });
    } catch (error) {
      this.#post({ kind: "answer", question, error: messageOf(error) });
    }
  }
}
