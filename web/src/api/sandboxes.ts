import type { Assets } from "./assets";
import { messageOf } from "./engine/messages";
import { gunzip } from "./gunzip";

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
    const { port1: site, port2: farEnd } = new MessageChannel();
    site.onmessage = ({ data, ports: [answer] }) =>
      this.#archives(runner, data).then(
        (archives) => answer?.postMessage(archives, archives),
        (error) => answer?.postMessage(messageOf(error)),
      );
    frame.contentWindow?.postMessage({ script: new TextDecoder().decode(script), files }, location.origin, [
      port,
      farEnd,
      ...contents,
    ]);
  }

  /** A runner holds a stranger's code, so it can name only what its own index lists. */
  async #archives({ label, files: { index } }: (typeof ASSETS.runners)[string], names: string[]) {
    const [gzipped] = await this.assets.load(label, index ? [index] : []);
    if (!gzipped) return [];
    const { archives }: { archives: Record<string, Asset> } = await gunzip(gzipped).json();
    const wanted = Object.entries(archives).flatMap(([name, asset]) => (names.includes(name) ? [asset] : []));
    return this.assets.load(`${label} packages`, wanted);
  }

  stop(id: number): void {
    this.#frames.get(id)?.remove();
    this.#frames.delete(id);
  }

  stopAll(): void {
    for (const id of this.#frames.keys()) this.stop(id);
  }
}
