// Typed access to a YAML document, with each fault reported at its line.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, type LineCounter } from "yaml";
import type { Diagnostic } from "../api/types.gen";

export interface Origin {
  document: Document;
  lines: LineCounter;
  diagnostics: Diagnostic[];
}

/** A value of the document, under the name by which messages call it. A missing value and a null are both empty. */
export class Field {
  readonly #node: unknown;

  constructor(
    private readonly origin: Origin,
    readonly name: string,
    node: unknown,
    /** The node at whose line faults are reported. */
    private readonly place: unknown = node,
  ) {
    this.#node = isAlias(node) ? node.resolve(origin.document) : node;
    if (isAlias(node) && !this.#node) this.report("error", `There is no anchor named ${node.source}.`);
  }

  get isEmpty(): boolean {
    return !this.#node || (isScalar(this.#node) && this.#node.value === null);
  }

  report(severity: Diagnostic["severity"], message: string): void {
    const { line, col } = this.origin.lines.linePos((isNode(this.place) && this.place.range?.[0]) || 0);
    this.origin.diagnostics.push({ severity, message, line, column: col });
  }

  /** The text as it was written, so that 1.10 and 007 stay what they are. */
  text(): string | undefined {
    if (this.isEmpty) return undefined;
    if (isScalar(this.#node)) return (this.#node.source ?? String(this.#node.value)).trim() || undefined;
    this.report("error", `${this.name} must be text. Put it in quotes if it starts with a bracket or holds ": ".`);
    return undefined;
  }

  /** The items of a list. One value stands for a list of itself, and blank items are left out. */
  items(): Field[] {
    if (!isSeq(this.#node)) return this.isEmpty ? [] : [this];
    const items = this.#node.items.map((item) => new Field(this.origin, `An item of ${this.name}`, item));
    return items.filter((item) => !item.isEmpty);
  }

  /** The entries of a mapping in order, with those that `<<` merges in. */
  entries(merging: unknown[] = []): Map<string, Field> {
    const entries = new Map<string, Field>();
    if (!isMap(this.#node)) {
      if (!this.isEmpty) this.report("error", `${this.name} must be a mapping of keys to values.`);
      return entries;
    }
    if (merging.includes(this.#node)) return entries;
    for (const { key, value } of this.#node.items) {
      const name = new Field(this.origin, "A key", key).text() ?? "";
      const field = new Field(this.origin, name, value, key);
      if (name !== "<<") entries.set(name, field);
      else {
        const merged = field.items().flatMap((base) => [...base.entries([...merging, this.#node])]);
        for (const [mergedName, mergedField] of merged) {
          if (!entries.has(mergedName)) entries.set(mergedName, mergedField);
        }
      }
    }
    return entries;
  }

  /** The given keys of a mapping. Any other key is a warning. */
  keys<Key extends string>(...known: Key[]): Record<Key, Field> {
    const entries = this.entries();
    for (const [name, field] of entries) {
      if (!known.includes(name as Key)) field.report("warning", `${name} is not read here, and is ignored.`);
    }
    const fieldOf = (key: Key) => entries.get(key) ?? new Field(this.origin, key, undefined, this.place);
    return Object.fromEntries(known.map((key) => [key, fieldOf(key)])) as Record<Key, Field>;
  }
}
