import type { Assets } from "./assets";
import type { FromMarkdownWorker } from "./engine/markdown-worker";

/** The Markdown worker, started on first use and again after a failure. */
export class MarkdownRenderer {
  #worker: Promise<Worker> | undefined;
  #waiting: { resolve(html: string): void; reject(error: Error): void }[] = [];

  constructor(private readonly assets: Assets) {}

  async render(text: string): Promise<string> {
    this.#worker ??= this.#start();
    const worker = await this.#worker;
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      worker.postMessage(String(text));
    });
  }

  close(reason: string): void {
    void this.#worker?.then((worker) => worker.terminate());
    this.#worker = undefined;
    for (const request of this.#waiting.splice(0)) request.reject(new Error(reason));
  }

  async #start(): Promise<Worker> {
    const [wasm] = await this.assets.load("Markdown", [ASSETS.markdown]).catch((error) => {
      this.#worker = undefined;
      throw error;
    });
    const worker = new Worker(this.assets.url(ASSETS.markdownWorker));
    worker.onerror = () => this.close(`${ASSETS.markdownWorker.path} could not be loaded`);
    worker.onmessage = ({ data }: MessageEvent<FromMarkdownWorker>) => {
      if ("died" in data) this.close(`the Markdown could not be rendered: ${data.died}`);
      else this.#waiting.shift()?.resolve(data.html);
    };
    worker.postMessage(wasm);
    return worker;
  }
}
