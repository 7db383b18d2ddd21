import { signal } from "@preact/signals";
import type { RunEvent } from "loupe";
import { tell } from "./alerts";
import { announce, type Transaction, under } from "./database";
import type { Owner, Part } from "./part";
import type { SessionRecord } from "./records";
import { newID, oneAtATime, parseExactly } from "./values";

/** A document, as its sessions know it. */
type Home = Owner & { sessions: Part<SessionRecord> };

async function storedRecord(
  transaction: Transaction,
  document: string,
  id: string,
): Promise<SessionRecord | undefined> {
  const stored = await transaction.objectStore("parts").get([document, "sessions", id]);
  return stored ? parseExactly(String(stored)) : undefined;
}

/** A conversation of one document: its log, and the copy of that in the database. */
export class Session {
  readonly record = signal<SessionRecord>({ id: newID(), revision: "", updated: 0, title: "" });
  /** Whether a decision on a pause goes on by one step, and not to the end. Unset until it has been run here. */
  stepping?: boolean;
  #savedCount: number;

  constructor(
    private readonly home: Home,
    record: Partial<SessionRecord> = {},
    readonly events: RunEvent[] = [],
  ) {
    this.change(record);
    this.#savedCount = record.revision ? events.length : 0;
  }

  static read(home: Home, id: string): Promise<Session | undefined> {
    return home.read(async (transaction, document) => {
      const record = await storedRecord(transaction, document, id);
      const pieces = await transaction.objectStore("parts").getAll(under(document, "events", id));
      return (
        record &&
        new Session(
          home,
          record,
          pieces.flatMap((piece) => JSON.parse(String(piece))),
        )
      );
    });
  }

  get id(): string {
    return this.record.value.id;
  }

  /** The first session of the family of branches that this one is in. */
  get root(): string {
    return this.record.value.fork?.root ?? this.id;
  }

  get isSaved(): boolean {
    return this.#savedCount === this.events.length;
  }

  change(changes: Partial<SessionRecord>): void {
    this.record.value = { ...this.record.peek(), ...changes };
  }

  /** Stores the events that are new. If another tab has written to the session, this one goes on as a copy. */
  readonly save = oneAtATime(async () => {
    const title = this.events.find((event) => event.type === "RunStarted")?.prompt.slice(0, 80) ?? "";
    const saved = await this.home.write(async (transaction, document) => {
      const mine = this.record.peek();
      const intact = ((await storedRecord(transaction, document, mine.id))?.revision ?? "") === mine.revision;
      const stamp = {
        id: intact ? mine.id : newID(),
        revision: newID(),
        updated: Date.now(),
        title: title || mine.title,
      };
      const [from, to] = [intact ? this.#savedCount : 0, this.events.length];
      const parts = transaction.objectStore("parts");
      await Promise.all([
        parts.put(this.home.storable({ ...mine, ...stamp }), [document, "sessions", stamp.id]),
        to > from && parts.put(JSON.stringify(this.events.slice(from, to)), [document, "events", stamp.id, from]),
      ]);
      return { document, stamp, to, intact };
    });
    this.change(saved?.stamp ?? { updated: Date.now(), title });
    this.home.sessions.hold(this.id, this.record.peek());
    if (!saved) return;
    this.#savedCount = saved.to;
    if (!saved.intact)
      tell("Another tab changed this session, so this tab's version is now a copy. Both are under Saved.");
    announce(saved.document, "sessions");
  });

  /** Whether the database holds a later version, which can be opened without losing anything here. */
  async isBehind(): Promise<boolean> {
    const stored = await this.home.read((transaction, document) => storedRecord(transaction, document, this.id));
    return stored !== undefined && stored.revision !== this.record.peek().revision && this.isSaved;
  }
}
