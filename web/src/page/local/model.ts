// What the page knows of the model in the page before any of its code has loaded.
import type { Model, ModelInfo, Transcript } from "loupe";
import { LOCAL_KIND } from "../../api/local/kind";
import type { Turn } from "../../trace/model";

export const LOCAL_MODEL: Model = { base_url: "", id: LOCAL_KIND.localID, api: LOCAL_KIND.api };

export const isLocal = (model: Model | undefined) => model?.api === LOCAL_MODEL.api;

export const wasLocal = ({ model }: { model?: ModelInfo }) => Boolean(model?.url?.startsWith(LOCAL_KIND.localURL));

/** What the model read and wrote in a turn. A log may be a stranger's, so its form is checked. */
export function transcriptOf({ reply }: Turn): Transcript | undefined {
  const event = reply?.raw?.split("\n").findLast((line) => line.includes('"transcript":'));
  try {
    const { read, written }: Transcript = JSON.parse(event?.slice("data:".length) ?? "").transcript;
    return [written, ...read.map(({ text }) => text)].every((text) => typeof text === "string")
      ? { read, written }
      : undefined;
  } catch {
    return undefined;
  }
}
