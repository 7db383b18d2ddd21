// Reads //loupe:tool and //loupe:agent, which set options as they do in Go. The engine checks the keys and the values.
import type * as ast from "@babel/types";
import type { Source, Stretch } from "./source";

const OPTION = /\s*([\w-]+)(?:=("(?:[^"\\]|\\.)*"|[^\s"]*))?(?=\s|$)/y;
const LISTS = ["tools", "include_tools", "exclude_tools", "knowledge", "tool_hooks", "user_input_fields"];

export class Directives {
  readonly #unclaimed: Set<ast.Comment>;
  readonly #faults: { line: number; message: string }[] = [];

  constructor(private readonly source: Source) {
    this.#unclaimed = new Set(source.comments.filter(({ value }) => /^\s*loupe:\w/.test(value)));
  }

  /** The options of the directives of a kind among the comments, or undefined if there are none. */
  claim(kind: "tool" | "agent", comments = this.source.comments): Record<string, unknown> | undefined {
    const own = comments.filter(({ value }) => new RegExp(`^loupe:${kind}(\\s|$)`).test(value));
    for (const comment of own) this.#unclaimed.delete(comment);
    const options: Record<string, unknown> = {};
    for (const comment of own) {
      let text = comment.value.slice(`loupe:${kind}`.length).trim();
      for (let found = readOption(text); found && !Object.hasOwn(options, found.key); found = readOption(text))
        [options[found.key], text] = [found.value, text.slice(found.length)];
      if (text)
        this.#fail(comment, `Cannot read ${text.trim()}: options are key, key=word or key="some text", each once.`);
    }
    return own.length > 0 ? options : undefined;
  }

  /** One that nothing has claimed may be a guard, and must not pass for a comment. */
  faults(): { line: number; message: string }[] {
    for (const comment of this.#unclaimed)
      this.#fail(
        comment,
        "This directive applies to nothing. //loupe:tool goes directly above an exported function, and //loupe:agent in a source that runs no agent.",
      );
    return this.#faults;
  }

  #fail(at: Stretch, message: string): void {
    this.#faults.push({ line: this.source.line(at), message });
  }
}

function readOption(text: string): { key: string; value: unknown; length: number } | undefined {
  OPTION.lastIndex = 0;
  const [whole, key, written = "true"] = OPTION.exec(text) ?? [];
  if (!whole || !key) return;
  let value: unknown = written;
  try {
    value = JSON.parse(written) ?? written;
  } catch {
    // It is a bare word.
  }
  return {
    key,
    value: LISTS.includes(key) && typeof value === "string" ? value.split(/ *, */) : value,
    length: whole.length,
  };
}
