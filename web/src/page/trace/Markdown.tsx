import { useContext, useEffect, useReducer, useRef, useState } from "preact/hooks";
import { PIECE_LENGTH, piecesOf } from "../../trace/html-pieces";
import { loupe } from "../state/engine";
import { withoutMarks } from "../ui/format";
import { ShownLog } from "./context";

/** An unfinished block up to this long is rendered again for every piece that arrives. */
const EAGER_LENGTH = 2000;
/** A longer one only when it has grown by this factor, which keeps the total work linear. */
const GROWTH = 1.25;
/** How much HTML is cut up, or handed to the browser, in one task. */
const TASK_LENGTH = 12 * PIECE_LENGTH;

interface Rendered {
  /** The HTML of the blocks that can no longer change, which end at settledEnd. */
  settled: string[];
  settledEnd: number;
  /** The HTML of the text from there to end. */
  open: string[];
  end: number;
  complete: boolean;
}

const NOTHING: Rendered = { settled: [], settledEnd: 0, open: [], end: 0, complete: false };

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

async function render(text: string): Promise<string[]> {
  const pieces: string[] = [];
  for (const piece of piecesOf(await loupe.markdown(text)))
    if (pieces.push(piece) % (TASK_LENGTH / PIECE_LENGTH) === 0) await new Promise((resolve) => setTimeout(resolve));
  return pieces;
}

async function advance(from: Rendered, text: string, complete: boolean): Promise<Rendered> {
  const end = text.length;
  // Once whole, the answer is rendered as one, since a later line can change an earlier block.
  if (complete) return { ...NOTHING, open: await render(text), end, complete };
  const settledEnd = from.settledEnd + lastBlockStart(text.slice(from.settledEnd));
  const settled = [...from.settled];
  if (settledEnd > from.settledEnd) settled.push(...(await render(text.slice(from.settledEnd, settledEnd))));
  return { settled, settledEnd, open: await render(text.slice(settledEnd)), end, complete };
}

/** The pieces to draw now. They catch up with those wanted a few in each frame. */
function useGradually(wanted: string[]): string[] {
  const drawn = useRef<string[]>([]);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  let room = TASK_LENGTH;
  drawn.current = wanted.map((piece, i) => {
    if (piece !== drawn.current[i]) room -= piece.length;
    return room > 0 || room + piece.length === TASK_LENGTH ? piece : (drawn.current[i] ?? "");
  });
  useEffect(() => void (room <= 0 && redraw()));
  return drawn.current;
}

/** Renders an answer as it streams. What is not rendered yet shows as plain text. */
export function Markdown({ text, complete }: { text: string; complete: boolean }) {
  const known = useContext(ShownLog).rendered?.get(text);
  const [rendered, setRendered] = useState(known ? { ...NOTHING, open: [known], end: text.length, complete } : NOTHING);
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

  const rest = text.slice(rendered.end).match(PLAIN_PIECE) ?? [];
  return (
    <div class={text.length > 2 * PIECE_LENGTH ? "markdown long" : "markdown"}>
      {useGradually([...rendered.settled, ...rendered.open]).map((html, i) => (
        // The renderer passes on no markup of the answer's own.
        <div key={i} dangerouslySetInnerHTML={{ __html: html }} />
      ))}
      {rest.map((piece, i) => (
        <div key={`plain ${i}`} class="unrendered">
          {complete ? withoutMarks(piece) : piece}
        </div>
      ))}
    </div>
  );
}

const PLAIN_PIECE = new RegExp(`[^]{1,${PIECE_LENGTH}}.{0,200}\\n?`, "g");
