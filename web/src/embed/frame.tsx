// The frame of a <loupe-playground>. It shows a preview, and loads the playground only when that is used.
import type { Project } from "loupe";
import { render } from "preact";
import { messageOf } from "../api/engine/messages";
import { admit } from "../page/share/admit";
import { readFile } from "../page/share/file";
import type { FromFrame, ToFrame } from "./messages";
import { Preview } from "./Preview";

let shown = false;

addEventListener("message", ({ source, data }: MessageEvent<ToFrame | undefined>) => {
  if (source !== parent || !data?.theme) return;
  document.documentElement.style.colorScheme = data.theme === "dark" ? "dark" : "light";
  if (shown || !data.example) return;
  shown = true;
  void show(data.example);
});

async function show({ name, file, failure }: NonNullable<ToFrame["example"]>): Promise<void> {
  try {
    if (!file) throw new Error(failure);
    const example = await readFile(file);
    const start = async (andRun: boolean) => (await import("./live")).goLive(example as Project, andRun);
    render(<Preview {...admit(example)} start={start} />, document.body);
  } catch (error) {
    const message = `${name} was not opened: ${messageOf(error)}.`;
    render(
      <p class="failure" role="alert">
        {message}
      </p>,
      document.body,
    );
  }
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    parent.postMessage({ height } satisfies FromFrame, "*");
  }).observe(document.body);
}
