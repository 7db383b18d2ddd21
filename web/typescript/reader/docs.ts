// Finds the comment that documents a node, and takes it apart.
import type * as ast from "@babel/types";
import { parse, type Spec } from "comment-parser";
import type { Source, Stretch } from "./source";

export interface Doc {
  description: string;
  tags: Tag[];
  at: Stretch;
}

export interface Tag extends Pick<Spec, "tag" | "name" | "type" | "optional" | "default" | "description"> {
  /** All that follows the tag's name and type. */
  text: string;
  /** Its lines without their stars. */
  written: string;
  start: number;
}

const FOR_A_TOOL = /^\s*(loupe:|@ts-|eslint-|biome-ignore|prettier-ignore|#?(end)?region\b)/;
const isJSDoc = ({ type, value }: ast.Comment) => type === "CommentBlock" && value.startsWith("*");

export class Docs {
  /** Comments by the offset of what follows them, and of the code that they follow on its line. */
  readonly #before = new Map<number, ast.Comment>();
  readonly #after = new Map<number, ast.Comment>();

  constructor(private readonly source: Source) {
    const { code } = source;
    for (const comment of source.comments) {
      let [start, end] = [comment.start ?? 0, comment.end ?? 0];
      while (/[ \t,;]/.test(code[start - 1] ?? "")) start--;
      while (/\s/.test(code[end] ?? "")) end++;
      const breaks = code.slice(comment.end, end).split("\n").length - 1;
      if (breaks > 0 && start > 0 && code[start - 1] !== "\n") this.#after.set(start, comment);
      else if (breaks < 2 || isJSDoc(comment)) this.#before.set(end, comment);
    }
  }

  /** The comments that lead up to a node, with no blank line after any but a JSDoc. */
  above(node: Stretch): ast.Comment[] {
    const comments: ast.Comment[] = [];
    for (let found = this.#before.get(node.start ?? -1); found; found = this.#before.get(found.start ?? -1))
      comments.push(found);
    return comments.reverse();
  }

  /** The JSDoc above a node, or else the plain comments directly above or beside it. */
  of(node: Stretch): Doc | undefined {
    const above: ast.Comment[] = [];
    for (const found of this.above(node).reverse()) {
      const doc = isJSDoc(found) && this.#read([found]);
      if (doc) return doc.tags.some(({ tag }) => tag === "typedef") ? this.#read(above) : doc;
      if (!FOR_A_TOOL.test(found.value)) above.unshift(found);
    }
    const beside = this.#after.get(
      (node.end ?? 0) - (/[,;]/.test(this.source.code[(node.end ?? 0) - 1] ?? "") ? 1 : 0),
    );
    return this.#read(above.length === 0 && beside && !FOR_A_TOOL.test(beside.value) ? [beside] : above);
  }

  /** The comment that defines a type for JavaScript. */
  typedef(name: string): Doc | undefined {
    return this.source.comments
      .filter(({ value }) => value.includes("@typedef"))
      .map((comment) => this.#read([comment]))
      .find((doc) => doc?.tags.some((tag) => tag.tag === "typedef" && tag.name === name));
  }

  #read(comments: ast.Comment[]): Doc | undefined {
    if (comments.length === 0) return;
    const at = { start: comments[0]?.start, end: comments.at(-1)?.end };
    const text = comments.map((comment) => (isJSDoc(comment) ? comment.value.slice(1) : comment.value));
    // A tag may follow the description on its line.
    const inner = text
      .join("\n *")
      .replaceAll("*/", "* /")
      .replace(/([^\s*]) +(?=@(param|returns?)\b)/g, "$1\n * ");
    const [block] = parse(`/** ${inner.replaceAll("\r", "")} */`, { spacing: "preserve" });
    const tags = (block?.tags ?? []).map((tag): Tag => {
      const lines = tag.source.map(({ source }) => source.replace(/^\s*(\/\*\*|\*(?!\/))|\*\/$/g, "").trim());
      return {
        ...tag,
        description: tag.description
          .replace(/^\s*[-–:]\s/, "")
          .replace(/\s+/g, " ")
          .trim(),
        text: `${tag.name} ${tag.description}`.trim(),
        written: lines.join("\n  ").trim(),
        start: (at.start ?? 0) + Math.max(0, this.source.text(at).indexOf(lines[0] ?? "")),
      };
    });
    const prose = tags.filter(({ tag }) => ["description", "summary", "remarks"].includes(tag)).map(({ text }) => text);
    return { description: [block?.description.trim(), ...prose].filter(Boolean).join("\n\n"), tags, at };
  }
}
