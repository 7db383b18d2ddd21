import { JSONLine } from "../ui/Code";
import { type Piece, piecesOf } from "./pieces";

interface Props {
  json: string;
  /** The class of a piece's mark, or undefined if it has none. */
  markOf(piece: Piece): string | undefined;
}

export function MarkedJSON({ json, markOf }: Props) {
  return (
    <pre class="code">
      {piecesOf(json).map((line, i) => (
        <JSONLine key={i} indent={line[0]?.lead.length ?? 0}>
          {line.map((piece, at) => {
            const mark = markOf(piece);
            return (
              <span key={at} class={`json-${piece.kind}`}>
                {piece.lead}
                {mark ? <mark class={mark}>{piece.text}</mark> : piece.text}
              </span>
            );
          })}
        </JSONLine>
      ))}
    </pre>
  );
}
