// A recorded answer's Markdown. The playground's renderer is twenty times a preview's whole download, so this draws
// marked's tokens, by the same rules: HTML stays text, images become links, and links lead only to the web or to mail.
// Versions of marked after 18.3 are half as large again, which the embed's 60 KB cannot hold.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";

/** The lexer's time can grow faster than the text, and a frame may share its host's thread. */
const MAX_LENGTH = 20_000;

export function Answer({ text }: { text: string }) {
  const blocks = useMemo(() => {
    try {
      return text.length <= MAX_LENGTH && drawn(new Lexer().lex(text));
    } catch {
      return undefined; // nested deeper than the stack
    }
  }, [text]);
  return <div class="markdown">{blocks || <span class="unrendered">{text}</span>}</div>;
}

const drawn = (tokens: Token[] = []): ComponentChildren[] => (tokens as MarkedToken[]).map(draw);

/** Tokens leave entities such as &amp; as they were written. */
const decoded = (text: string) =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent || " ");

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "text":
      return token.tokens ? drawn(token.tokens) : decoded(token.text);
    case "escape":
    case "html":
      return token.text;
    case "paragraph":
      return <p>{drawn(token.tokens)}</p>;
    case "heading":
      return <h3>{drawn(token.tokens)}</h3>; // the preview's own headings come first
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, {}, drawn(token.tokens));
    case "br":
    case "hr":
      return h(token.type, {});
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return (
        <pre>
          <code>{token.text}</code>
        </pre>
      );
    case "list":
      return token.ordered ? <ol start={Number(token.start)}>{drawn(token.items)}</ol> : <ul>{drawn(token.items)}</ul>;
    case "list_item":
      return <li>{drawn(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "link":
    case "image":
      return <Link href={decoded(token.href)}>{token.text ? drawn(token.tokens) : token.href}</Link>;
    case "table":
      return (
        <table>
          <thead>{row("th", token.header)}</thead>
          <tbody>{token.rows.map((cells) => row("td", cells))}</tbody>
        </table>
      );
    default:
      return null;
  }
}

function Link({ href, children }: { href: string; children: ComponentChildren }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <>{children}</>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const row = (tag: "th" | "td", cells: Tokens.TableCell[]) => (
  <tr>{cells.map(({ tokens, align }) => h(tag, { align }, drawn(tokens)))}</tr>
);
