import type { Diagnostic } from "loupe";
import { revealedLine } from "./editor";

export function LineLink({ line }: { line: number }) {
  return (
    <button type="button" class="link" onClick={() => (revealedLine.value = { line })}>
      line {line}
    </button>
  );
}

export function Problems({ list }: { list: Diagnostic[] }) {
  return (
    <ul class="problems" aria-live="polite">
      {list.map(({ severity, message, line }) => (
        <li key={`${line} ${message}`} class={severity}>
          <b>{severity}</b> {line && <LineLink line={line} />} {message}
        </li>
      ))}
    </ul>
  );
}
