import type { Assets } from "./assets";

/** The frames in which runners live. Removing a frame stops its runner, whatever that is doing. */
export class Sandboxes {
  readonly #frames = new Map<number, HTMLIFrameElement>();

  constructor(private readonly assets: Assets) {}

  /** Starts a runner, which will speak on port. */
  async start(id: number, language: string, port: MessagePort): Promise<void> {
    const runner = ASSETS.runners[language];
    if (!runner) throw new Error(`there is no runner for ${language}`);
    const frame = document.createElement("iframe");
    this.#frames.set(id, frame);
    frame.hidden = true;
    frame.title = "Loupe sandbox";
    frame.src = this.assets.url(ASSETS.sandbox).href;
    const opened = new Promise((resolve) => frame.addEventListener("load", resolve, { once: true }));
    // Outside the body, a page that redraws itself does not remove it.
    document.documentElement.append(frame);

    const [script, ...contents] = await this.assets.load(runner.label, [runner.script, ...Object.values(runner.files)]);
    await opened;
    if (frame.contentDocument?.title !== frame.title) {
      throw new Error(`${ASSETS.sandbox.path} could not be loaded; check the connection and try again`);
    }
    const files = Object.fromEntries(Object.keys(runner.files).map((name, i) => [name, contents[i]]));
    frame.contentWindow?.postMessage({ script: new TextDecoder().decode(script), files }, location.origin, [
      port,
      ...contents,
    ]);
  }

  stop(id: number): void {
    this.#frames.get(id)?.remove();
    this.#frames.delete(id);
  }

  stopAll(): void {
    for (const id of this.#frames.keys()) this.stop(id);
  }
}
