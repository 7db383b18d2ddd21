import { useComputed } from "@preact/signals";
import { useId, useMemo, useState } from "preact/hooks";
import { Code, JSONLine, SHORT } from "../ui/Code";
import { lazy } from "../ui/lazy";
import { isWithin, litParts, partAround, pointedParts, revealedPart, setParts } from "./lighting";
import { type Piece, piecesOf } from "./pieces";

const Explanation = lazy(async () => (await import("./Explanation")).Explanation);

interface Props {
  tool: string;
  name: string;
  json: string;
}

/** A function's JSON. Its parts light the source and are lit by it, and its keywords explain themselves. */
export function SchemaView(props: Props) {
  return props.json.length > SHORT ? <Code text={props.json} /> : <LinkedSchema {...props} />;
}

const pieceOf = (event: Event) => (event.target as HTMLElement).closest<HTMLElement>("[data-pointer]") ?? undefined;

/** The schema is one tab stop, and the arrow keys go from key to key. */
function neighbour(schema: HTMLElement, from: HTMLElement, pressed: string): HTMLElement | undefined {
  const keys = [...schema.querySelectorAll<HTMLElement>(".json-key")];
  const at = keys.indexOf(from);
  const moves = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0 };
  return pressed === "End" ? keys.at(-1) : keys[moves[pressed as keyof typeof moves]];
}

function LinkedSchema({ tool, name, json }: Props) {
  const lines = useMemo(() => piecesOf(json), [json]);
  const [explained, setExplained] = useState<HTMLElement>();
  const [focused, setFocused] = useState<string>();
  const explanationID = useId();
  // As text, so that a schema is drawn again only when its own parts change.
  const litText = useComputed(() =>
    JSON.stringify(litParts.value.flatMap((part) => (part.tool === tool ? [part.pointer] : []))),
  );
  const lit: string[] = JSON.parse(litText.value);
  const isLit = (piece?: Piece) => piece !== undefined && lit.some((outer) => isWithin(piece.pointer, outer));
  const tabStop = focused ?? "/name";

  function pointAt(piece?: HTMLElement) {
    const part = piece && partAround(tool, piece.dataset.pointer ?? "");
    setParts(pointedParts, part ? [part] : []);
    setExplained(piece?.dataset.keyword ? piece : undefined);
    return part;
  }

  function focusOn(piece?: HTMLElement, edit = false): void {
    const part = pointAt(piece);
    setFocused(piece?.dataset.pointer);
    if (part) revealedPart.value = { ...part, edit };
  }

  function press(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const piece = pieceOf(event);
    if (!piece || event.ctrlKey || event.metaKey || event.altKey) return;
    const next = neighbour(event.currentTarget, piece, event.key);
    if (next || event.key === "Enter") event.preventDefault();
    if (event.key === "Enter") focusOn(piece, true);
    if (event.key === "Escape") setExplained(undefined);
    next?.focus();
  }

  const draw = (piece: Piece, i: number, line: Piece[]) => {
    const isKey = piece.kind === "key";
    const joinsLit = isLit(piece) && isLit(line[i - 1]);
    return (
      <>
        <span class={joinsLit ? "lit" : undefined}>{piece.lead}</span>
        <span
          class={`json-${piece.kind}${isLit(piece) ? " lit" : ""}`}
          data-pointer={piece.pointer}
          data-keyword={piece.keyword}
          tabIndex={isKey ? (piece.pointer === tabStop ? 0 : -1) : undefined}
          aria-describedby={isKey && piece.pointer === explained?.dataset.pointer ? explanationID : undefined}
        >
          {piece.text}
        </span>
      </>
    );
  };

  return (
    <fieldset
      class="linked"
      aria-label={`Schema of ${name}. Arrow keys move through it, and Enter goes to the source.`}
      onPointerOver={(event) => event.pointerType !== "touch" && pointAt(pieceOf(event))}
      onPointerLeave={(event) => event.pointerType !== "touch" && pointAt()}
      onFocusIn={(event) => focusOn(pieceOf(event))}
      onFocusOut={() => focusOn()}
      onKeyDown={press}
    >
      <pre class="code">
        {lines.map((line, i) => (
          <JSONLine key={i} indent={line[0]?.lead.length ?? 0}>
            {line.map(draw)}
          </JSONLine>
        ))}
      </pre>
      {explained?.isConnected && <Explanation id={explanationID} of={explained} />}
    </fieldset>
  );
}
