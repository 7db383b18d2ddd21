import type { Assets } from "../assets";
import { messageOf } from "../engine/messages";
import {
  answerOn,
  type Call,
  callThrough,
  type FromWorker,
  type Listener,
  type Method,
  type Methods,
} from "./messages";

/** The model's worker, started on first use. */
export class LocalConnection {
  #frame: HTMLIFrameElement | undefined;
  #worker: Promise<MessagePort> | undefined;
  #closer = new AbortController();

  constructor(private readonly assets: Assets) {}

  call<M extends Method>(method: M, argument: Methods[M][0], listener: Listener<M> = {}): Promise<Methods[M][1]> {
    const signal = AbortSignal.any([this.#closer.signal, ...(listener.signal ? [listener.signal] : [])]);
    return callThrough((port) => void this.#deliver({ method, argument }, port), { ...listener, signal });
  }

  /** Answers a request of the engine's, on its port. */
  complete(body: string, port: MessagePort): Promise<void> {
    return answerOn<"complete">(port, (listener) => this.call("complete", body, listener));
  }

  close(reason: string): void {
    this.#frame?.remove();
    this.#worker = undefined;
    this.#closer.abort(new Error(reason));
    this.#closer = new AbortController();
  }

  async #deliver(call: Call, port: MessagePort): Promise<void> {
    try {
      this.#worker ??= this.#start();
      (await this.#worker).postMessage(call, [port]);
    } catch (error) {
      this.close(messageOf(error)); // so that the next use tries again
    }
  }

  /** An isolated frame has a process of its own, whose end shows only in that its locks are released. */
  #watch(lock: string): void {
    const { signal } = this.#closer;
    const crashed = () =>
      signal.aborted ||
      this.close("the model crashed, most likely for lack of memory. Close other tabs, and try again");
    void navigator.locks?.request(lock, crashed).catch(() => {}); // where locks are forbidden
  }

  async #start(): Promise<MessagePort> {
    const { frame: page, script, wasm } = ASSETS.localModel;
    await this.assets.load("llama.cpp", [page, script]); // a frame would not say that it had failed to load
    const { port1: worker, port2: farEnd } = new MessageChannel();
    const frame = Object.assign(document.createElement("iframe"), { hidden: true, title: "Loupe's model" });
    this.#frame = frame;
    frame.src = this.assets.url(page).href;
    frame.onload = () => frame.contentWindow?.postMessage(this.assets.url(script).href, location.origin, [farEnd]);
    document.documentElement.append(frame);
    return new Promise((resolve, reject) => {
      worker.onmessage = async ({ data, ports: [answer] }: MessageEvent<FromWorker>) => {
        if (data === "failed") reject(new Error(`${script.path} could not be started; try again`));
        else if (data === "runtime")
          answer?.postMessage(await this.assets.load("llama.cpp", [wasm]).then(([file]) => file, messageOf));
        else if ("lock" in data) {
          this.#watch(data.lock);
          resolve(worker);
        } else this.assets.onProgress?.(data);
      };
    });
  }
}
