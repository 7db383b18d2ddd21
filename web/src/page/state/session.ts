import { signal } from "@preact/signals";
import type { RunEvent } from "loupe";
import {
  announce,
  type Database,
  newestFirst,
  newID,
  onAnnounced,
  oneAtATime,
  type StoredSession,
  withDatabase,
} from "../storage/database";
import { readSetting, writeSetting } from "../storage/settings";
import { Trace } from "../trace/model";
import { tell } from "./alerts";

/** A conversation: its log, the trace drawn from that, and their copy in the database. */
export class Session {
  readonly events: RunEvent[] = [];
  readonly trace = new Trace();
  readonly editedState = signal<Record<string, unknown> | undefined>(undefined);
  /** Whether a decision on a pause goes on by one step, and not to the end. */
  stepping = false;
  #savedCount: number;

  constructor(
    public record: StoredSession = { id: newID(), revision: "", updated: 0, title: "" },
    events: RunEvent[] = [],
  ) {
    for (const event of events) this.append(event);
    this.#savedCount = record.revision ? events.length : 0;
    this.stepping = this.trace.nextStep !== undefined;
    this.editedState.value = record.editedState;
  }

  append(event: RunEvent): void {
    this.trace.add(event, this.events.push(event));
    if (event.type === "RunStarted" && !this.record.title) this.record.title = event.prompt.slice(0, 80);
  }

  /** Whether this is a branch that was cut in the middle of a run, and has not gone on yet. */
  get standsAtFork(): boolean {
    return this.record.fork?.at === this.events.length && this.events.length > 0 && !this.trace.latest?.ending;
  }

  /** Stores the events that are new. If another tab has written to the session, this one goes on as a copy. */
  readonly save = oneAtATime(() => withDatabase((db) => this.#write(db)));

  async #write(db: Database): Promise<void> {
    const transaction = db.transaction(["sessions", "events"], "readwrite");
    const stored = await transaction.objectStore("sessions").get(this.record.id);
    const intact = (stored?.revision ?? "") === this.record.revision;
    const id = intact ? this.record.id : newID();
    const [from, to] = [intact ? this.#savedCount : 0, this.events.length];
    const record = { ...this.record, id, revision: newID(), updated: Date.now(), editedState: this.editedState.value };
    await Promise.all([
      transaction.objectStore("sessions").put(record),
      to > from && transaction.objectStore("events").put(this.events.slice(from, to), [id, from]),
      transaction.done,
    ]);
    this.record = { ...record, title: this.record.title };
    this.#savedCount = to;
    if (!intact) tell("Another tab changed this session, so this tab's version is now a copy. Both are under Saved.");
    if (this === session.value) writeSetting("sessionStorage", "session", id);
    savedSessions.value = [this.record, ...savedSessions.value.filter((other) => other.id !== id)];
    announce("sessions");
  }

  /** Whether the database holds a later version, which can be opened without losing anything here. */
  async isBehind(): Promise<boolean> {
    const stored = await withDatabase((db) => db.get("sessions", this.record.id));
    return stored !== undefined && stored.revision !== this.record.revision && this.#savedCount === this.events.length;
  }
}

export const session = signal(new Session());
export const savedSessions = signal<StoredSession[]>([]);

const eventsOf = (id: string) => IDBKeyRange.bound([id, 0], [id, Number.POSITIVE_INFINITY]);

async function listSessions(): Promise<void> {
  savedSessions.value = newestFirst(await withDatabase((db) => db.getAll("sessions")));
}

/** Opens the session that this tab had before a reload, or else the latest. */
export async function restoreSession(): Promise<void> {
  onAnnounced("sessions", listSessions);
  await listSessions();
  const id = readSetting<string>("sessionStorage", "session") ?? savedSessions.value[0]?.id;
  if (id) await openSession(id);
}

export async function openSession(id: string): Promise<void> {
  const stored = await readSession(id);
  if (stored) showSession(stored);
}

export function readSession(id: string): Promise<Session | undefined> {
  return withDatabase(async (db) => {
    const transaction = db.transaction(["sessions", "events"]);
    const [record, pieces] = await Promise.all([
      transaction.objectStore("sessions").get(id),
      transaction.objectStore("events").getAll(eventsOf(id)),
    ]);
    return record && new Session(record, pieces.flat());
  });
}

export function newSession(): void {
  showSession(new Session());
}

/** Shows a log from elsewhere as a new session, which is saved once it is continued. */
export function openRecording(events: RunEvent[]): void {
  showSession(new Session(undefined, events));
}

export function showSession(next: Session): void {
  session.value = next;
  writeSetting("sessionStorage", "session", next.record.id);
}

export async function deleteSession(id: string): Promise<void> {
  if (id === session.value.record.id) newSession();
  await withDatabase(async (db) => {
    const transaction = db.transaction(["sessions", "events"], "readwrite");
    await Promise.all([
      transaction.objectStore("sessions").delete(id),
      transaction.objectStore("events").delete(eventsOf(id)),
      transaction.done,
    ]);
  });
  await listSessions();
  announce("sessions");
}
