import { signal } from "@preact/signals";
import { announce, type Transaction, under } from "./database";
import type { PartKind } from "./records";
import { oneAtATime, parseExactly } from "./values";

/** A document, as its parts know it. */
export interface Owner {
  /** These run in a transaction, after any asked for before. Writing first stores a document that is new. */
  read<Result>(work: (transaction: Transaction, id: string) => Promise<Result>): Promise<Result | undefined>;
  write<Result>(work: (transaction: Transaction, id: string) => Promise<Result>): Promise<Result | undefined>;
  /** The JSON of a value, without any key that was typed into it. */
  storable(value: unknown): string;
}

interface Codec<Value> {
  encode(value: Value): string | Uint8Array;
  decode(stored: string | Uint8Array): Value;
}

/** A document's named things of one kind. What storage refuses stays here, and is tried again with the next change. */
export class Part<Value> {
  readonly #held = new Map<string, Value>();
  readonly #unsaved = new Map<string, Value | undefined>();
  readonly #revision = signal(0);

  constructor(
    private readonly owner: Owner,
    private readonly kind: PartKind,
    private readonly codec: Codec<Value> = { encode: (value) => value as string, decode: (stored) => stored as Value },
    /** A part whose changes must be stored with these, or these not at all. */
    private readonly after?: Part<Value>,
  ) {}

  /** What has been loaded or set. Its reader hears of changes. */
  get all(): ReadonlyMap<string, Value> {
    void this.#revision.value;
    return this.#held;
  }

  get isSaved(): boolean {
    return this.#unsaved.size === 0;
  }

  async load(): Promise<void> {
    const stored = await this.owner.read((transaction, id) => {
      const [parts, range] = [transaction.objectStore("parts"), under(id, this.kind)];
      return Promise.all([parts.getAllKeys(range), parts.getAll(range)]);
    });
    if (!stored) return;
    const [keys, values] = stored;
    if (keys.length + this.#held.size === 0) return;
    this.#held.clear();
    for (const [i, key] of keys.entries()) this.#held.set(String(key[2]), this.codec.decode(values[i] ?? ""));
    for (const [name, value] of this.#unsaved) this.hold(name, value);
    this.#revision.value++;
  }

  /** Reads one value without loading the rest. */
  async get(name: string): Promise<Value | undefined> {
    if (this.#held.has(name) || this.#unsaved.has(name)) return this.#held.get(name);
    const stored = await this.owner.read((transaction, id) =>
      transaction.objectStore("parts").get([id, this.kind, name]),
    );
    return stored === undefined ? undefined : this.codec.decode(stored);
  }

  /** Stores a value, or with none removes it. */
  set(name: string, value: Value | undefined): Promise<unknown> {
    this.#unsaved.set(name, value);
    this.hold(name, value);
    return this.save();
  }

  /** Shows a value that is stored in some other way. */
  hold(name: string, value: Value | undefined): void {
    if (value === undefined) this.#held.delete(name);
    else this.#held.set(name, value);
    this.#revision.value = this.#revision.peek() + 1;
  }

  /** Removes all that matches, and returns how many that were. */
  async remove(matches: (name: string) => boolean = () => true): Promise<number> {
    await this.load();
    const names = [...this.#held.keys()].filter(matches);
    await Promise.all(names.map((name) => this.set(name, undefined)));
    return names.length;
  }

  readonly save = oneAtATime(async () => {
    const changes = [this.after ?? [], this]
      .flat()
      .flatMap((part) => [...part.#unsaved].map((change) => [part, ...change] as const));
    if (changes.length === 0) return;
    const id = await this.owner.write(async (transaction, id) => {
      const parts = transaction.objectStore("parts");
      await Promise.all(
        changes.map(([{ kind, codec }, name, value]) =>
          value === undefined ? parts.delete([id, kind, name]) : parts.put(codec.encode(value), [id, kind, name]),
        ),
      );
      return id;
    });
    if (!id) return;
    for (const [part, name, value] of changes) if (part.#unsaved.get(name) === value) part.#unsaved.delete(name);
    announce(id, this.kind);
  });
}

/** A part whose values are stored as JSON. */
export function jsonPart<Value>(owner: Owner, kind: PartKind): Part<Value> {
  return new Part<Value>(owner, kind, {
    encode: (value) => owner.storable(value),
    decode: (text) => parseExactly(String(text)),
  });
}
