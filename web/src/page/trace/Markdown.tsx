import { useEffect, useRef, useState } from "preact/hooks";
import { loupe } from "../state/engine";

/** An unfinished block up to this long is rendered again for every piece that arrives. */
const EAGER_LENGTH = 2000;
/** A longer one only when it has grown by this factor, which keeps the total work linear. */
const GROWTH = 1.25;

interface Rendered {
  /** The HTML of the blocks that can no longer change, which end at settledEnd. */
  settled: string[];
  settledEnd: number;
  /** The HTML of the text from there to end. */
  open: string;
  end: number;
  complete: boolean;
}

/** Where the last block starts: after a blank line, outside any fence, and not inside a list. */
function lastBlockStart(text: string): number {
  let start = 0;
  let fenced = false;
  for (const { 0: mark, index } of text.matchAll(/^ {0,3}(?:```|~~~)|\n\n(?=[^\s\d*+-])/gm)) {
    if (mark !== "\n\n") fenced = !fenced;
    else if (!fenced) start = index + 2;
  }
  return start;
}

async function advance(from: Rendered, text: string, complete: boolean): Promise<Rendered> {
  const end = text.length;
  // Once whole, the answer is rendered as one, since a later line can change an earlier block.
  if (complete) return { settled: [], settledEnd: 0, open: await loupe.markdown(text), end, complete };
  const settledEnd = from.settledEnd + lastBlockStart(text.slice(from.settledEnd));
  const settled = [...from.settled];
  if (settledEnd > from.settledEnd) settled.push(await loupe.markdown(text.slice(from.settledEnd, settledEnd)));
  return { settled, settledEnd, open: await loupe.markdown(text.slice(settledEnd)), end, complete };
}

/** Renders an answer as it streams. What is not rendered yet shows as plain text. */
export function Markdown({ text, complete }: { text: string; complete: boolean }) {
  const [rendered, setRendered] = useState<Rendered>({ settled: [], settledEnd: 0, open: "", end: 0, complete: false });
  const busy = useRef(false);
  const openLength = rendered.end - rendered.settledEnd;
  const eager = openLength < EAGER_LENGTH;

  useEffect(() => {
    const grown = text.length > rendered.end && (eager || text.length - rendered.settledEnd > openLength * GROWTH);
    if (busy.current || !(complete ? !rendered.complete : grown)) return;
    busy.current = true;
    advance(rendered, text, complete).then(
      (next) => {
        busy.current = false;
        setRendered(next);
      },
      () => {}, // it stays busy, and the answer stays plain text
    );
  });

  return (
    <div class="markdown">
      {[...rendered.settled, rendered.open].map((html, i) => (
        // The renderer passes on no markup of the answer's own.
        <div key={i} dangerouslySetInnerHTML={{ __html: html }} />
      ))}
      {text.length > rendered.end && <span class="unrendered">{text.slice(rendered.end)}</span>}
    </div>
  );
}
