import { Markdown } from "../trace/Markdown";

/** A lesson's Markdown. The key is needed because Markdown expects its text only to grow. */
export function Prose({ text }: { text: string }) {
  return <Markdown key={text} text={text} complete />;
}
