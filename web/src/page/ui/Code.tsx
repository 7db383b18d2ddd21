import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { byteSize } from "./format";
import { isJSON, layOut } from "./json-text";

/** Longer text is shown in full only on request, and without colours. */
export const SHORT = 20_000;
const COLOURED = /("[^"\\]*(?:\\.[^"\\]*)*")(:)?|-?\d[\d.eE+-]*|\b(?:true|false|null)\b/g;

function coloured(json: string): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let from = 0;
  for (const match of json.matchAll(COLOURED)) {
    const [whole, quoted, colon] = match;
    const kind = colon ? "key" : quoted ? "string" : "literal";
    parts.push(json.slice(from, match.index), <span class={`json-${kind}`}>{quoted ?? whole}</span>);
    from = match.index + (quoted ?? whole).length;
  }
  return [...parts, json.slice(from)];
}

/** Each line is a block of its own, so that a long one wraps below its own start. */
export function JSONLine({ indent, children }: { indent: number; children: ComponentChildren }) {
  return (
    <span class="json-line" style={{ "--hang": `${indent + 2}ch` }}>
      {children}
    </span>
  );
}

function colouredLines(json: string): ComponentChildren[] {
  return json.split("\n").map((line, i) => (
    <JSONLine key={i} indent={line.search(/\S/)}>
      {coloured(line)}
    </JSONLine>
  ));
}

/** Shows text as it is. An object or list in JSON is indented and coloured. */
export function Code({ text, width, plain }: { text: string; width?: number; plain?: boolean }) {
  const [whole, setWhole] = useState(false);
  const json = useMemo(() => !plain && /^\s*[[{]/.test(text) && isJSON(text), [text, plain]);
  const laidOut = useMemo(() => (json ? layOut(text, width) : text), [json, text, width]);
  const shown = whole ? laidOut : laidOut.slice(0, SHORT);
  return (
    <pre class="code">
      {json && shown.length <= SHORT ? colouredLines(shown) : shown}
      {shown.length < laidOut.length && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          … show all {byteSize(text.length)}
        </button>
      )}
    </pre>
  );
}
