// dist/embed.js, a classic script that defines <loupe-playground src="example.json" theme="light|dark">.
// It runs in the host page. All of Loupe runs in a frame on Loupe's origin, out of that page's reach.
import { messageOf } from "../api/engine/messages";
import type { FromFrame, ToFrame } from "./messages";

const frameURL = new URL("embed.html", (document.currentScript as HTMLScriptElement).src);

const styles = new CSSStyleSheet();
// Whatever switches the host's theme changes the inherited colour, and the transition reports that.
styles.replaceSync(`
  :host { display: block }
  :host([hidden]) { display: none }
  iframe { display: block; width: 100%; height: 20rem; border: 0; border-radius: 6px; transition: color 1ms }`);

class LoupePlayground extends HTMLElement {
  static observedAttributes = ["src", "theme"];

  readonly #frame = document.createElement("iframe");
  #example: Promise<ToFrame["example"]> = Promise.resolve({ name: "The example", failure: "src is not set" });

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styles];
    root.append(this.#frame);
    this.#frame.src = frameURL.href;
    this.#frame.addEventListener("load", async () => this.#post(await this.#example));
    this.#frame.addEventListener("transitionend", () => this.#post());
  }

  connectedCallback(): void {
    this.#frame.title = this.getAttribute("label") ?? `Loupe playground: ${this.getAttribute("src")}`;
    addEventListener("message", this.#resize);
  }

  disconnectedCallback(): void {
    removeEventListener("message", this.#resize);
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === "theme") this.#post();
    if (name !== "src" || value === null || value === before) return;
    this.#example = fetchExample(value);
    if (this.#frame.contentWindow && this.#frame.title) this.#frame.src = frameURL.href;
  }

  readonly #resize = ({ source, origin, data }: MessageEvent<FromFrame>) => {
    if (source !== this.#frame.contentWindow || origin !== frameURL.origin) return;
    this.#frame.style.height = `${Number(data.height)}px`;
    this.#post(); // the theme may have changed while the element was hidden
  };

  #post(example?: ToFrame["example"]): void {
    // Until it has loaded, the frame holds a blank page of the host's own origin.
    if (this.#frame.contentDocument?.URL === "about:blank" || !this.isConnected) return;
    const chosen = this.getAttribute("theme");
    const theme = chosen === "light" || chosen === "dark" ? chosen : themeAround(this);
    this.#frame.contentWindow?.postMessage({ theme, example } satisfies ToFrame, frameURL.origin);
  }
}

async function fetchExample(name: string): Promise<ToFrame["example"]> {
  try {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return { name, file: await response.blob() };
  } catch (error) {
    return { name, failure: `it could not be fetched (${messageOf(error)})` };
  }
}

/** Light text means a dark page. A canvas reads a colour in any notation. */
function themeAround(element: Element): ToFrame["theme"] {
  const canvas = document.createElement("canvas").getContext("2d");
  if (!canvas) return "light";
  canvas.fillStyle = getComputedStyle(element).color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "dark" : "light";
}

if (!customElements.get("loupe-playground")) customElements.define("loupe-playground", LoupePlayground);
