// Renders Markdown with goldmark. The first message is the program; each later
// one is a text, and is answered in turn with its HTML.
import { startGo } from "../../go";
import { gunzip } from "../gunzip";

export type FromMarkdownWorker = { html: string } | { died: string };

const post = (message: FromMarkdownWorker) => postMessage(message);

self.onmessage = ({ data: wasm }: MessageEvent<ArrayBuffer>) => {
  const started = startGo<{ render(text: string): string }>(gunzip(wasm).body, {
    print() {},
    died: (died) => post({ died }),
  });
  self.onmessage = async ({ data: text }: MessageEvent<string>) => post({ html: (await started).render(text) });
};
