// Cuts the Markdown renderer's HTML into pieces that a browser can parse and lay out without a noticeable pause.

/** About as much as is laid out in 20 ms. */
export const PIECE_LENGTH = 8000;

/** The renderer escapes every other "<" and ">", and closes all elements but the void ones. */
const TOKEN = /<(\/?)(\w+)[^>]*>|[^<\n]{1,200}[^<\s]{0,200}\s?|\n/g;
const VOID = new Set(["br", "hr", "input"]);
/** An entity or a pair of surrogates may be cut only where a word is longer than a token. */
const UNFINISHED = /&#?\w*$|[\ud800-\udbff]$/;
const BLOCK_END = /^(?:p|li|tr|pre|blockquote|h\d)$/;

interface Open {
  name: string;
  /** What opens it again in the next piece. */
  tag: string;
  /** The number of an ordered list's next item. */
  next?: number;
}

/**
 * Each piece is whole HTML. What was open at a cut is closed there and opened again, a table with its heading. A cut
 * falls between blocks, rows or lines, and only within one that is itself longer than a piece.
 */
export function* piecesOf(html: string): Generator<string> {
  const open: Open[] = [];
  let [reopening, from, headingAt] = ["", 0, 0];
  for (const { 0: token, 1: closes, 2: name, index } of html.matchAll(TOKEN)) {
    const end = index + token.length;
    if (name && closes) open.pop();
    else if (name && !VOID.has(name)) open.push({ name, tag: token, next: name === "ol" ? startOf(token) : undefined });
    const parent = open.at(-1);
    if (closes && name === "li" && parent?.next !== undefined) parent.tag = `<ol start="${++parent.next}">`;
    if (token === "<thead>") headingAt = index;
    if (token === "</thead>" && parent && end - headingAt < PIECE_LENGTH / 2) parent.tag += html.slice(headingAt, end);

    if (end - from < PIECE_LENGTH) continue;
    const endsBlock = closes ? BLOCK_END.test(name ?? "") : token.endsWith("\n") && parent?.name === "code";
    const isOverlong = end - from > 2 * PIECE_LENGTH && (closes || !name) && !UNFINISHED.test(token);
    if (!endsBlock && !isOverlong) continue;
    const closing = open.map(({ name }) => `</${name}>`).reverse();
    yield reopening + html.slice(from, end) + closing.join("");
    [reopening, from] = [open.map(({ tag }) => tag).join(""), end];
  }
  const rest = html.slice(from);
  if (from === 0 || /<[^/]|^\s*[^<\s]|>\s*[^<\s]/.test(rest)) yield reopening + rest;
}

const startOf = (tag: string) => Number(/\d+/.exec(tag)?.[0] ?? 1);
