import { signal } from "@preact/signals";
import type { Media, Project, ResultCache, RunEvent } from "loupe";
import { tell } from "./alerts";
import { announce, copyParts, type Transaction, transact, under } from "./database";
import { History } from "./history";
import { keysIn, withoutKeys } from "./keys";
import { jsonPart, type Owner, Part } from "./part";
import { askToPersist } from "./persistence";
import type { DocumentRecord, SessionRecord, Shelf } from "./records";
import { enteredKeys } from "./secrets";
import { Session } from "./session";
import { newestFirst, newID, oneAtATime, parseExactly, patched } from "./values";
import { Workspace } from "./workspace";

type Work<Result> = (transaction: Transaction, id: string) => Promise<Result>;

/** The name that the user gave a document, or else one from its lesson or its first functions. */
export function nameOf({ name, project, shared }: Pick<DocumentRecord, "name" | "project" | "shared">): string {
  const functions = [
    ...(project.source?.code ?? "").matchAll(/^(?:func|def|async def|(?:export )?(?:async )?function) (\w+)/gm),
  ].map((match) => match[1]);
  const title = typeof project.lesson?.title === "string" && `Lesson: ${project.lesson.title}`;
  return name || `${title || functions.slice(0, 3).join(", ") || "No functions"}${shared ? " (shared with you)" : ""}`;
}

/**
 * A project with all that belongs to it. It is opened, saved, copied and deleted whole,
 * and shares nothing with any other. It is stored once anything in it has been changed.
 */
export class Document implements Owner {
  readonly record;
  readonly history = new History(this);
  readonly workspace = new Workspace(this);
  /** By user id. */
  readonly memories = jsonPart<string[]>(this, "memories");
  /** The trials of its experiment, which are loaded on use. */
  readonly results = new Part<string>(this, "results");
  readonly cached = new Part<string>(this, "cache");
  readonly sessions = jsonPart<SessionRecord>(this, "sessions");
  readonly session;

  /** These last as long as the tab has it open: the answers about origins that tools wanted, and the next prompt's files. */
  readonly origins = signal<Record<string, boolean>>({});
  readonly attachments = signal<Media[]>([]);

  /** The sessions that have been open here, which storage may have refused. */
  readonly #sessions = new Set<Session>();
  #queue: Promise<unknown> = Promise.resolve();
  #storedRecord: DocumentRecord | undefined;
  #deleted = false;

  constructor(record: Partial<DocumentRecord> & { project: Project }, recording?: RunEvent[]) {
    this.record = signal<DocumentRecord>({ id: newID(), revision: "", updated: 0, shelf: {}, ...record });
    this.#storedRecord = record.revision ? this.record.peek() : undefined;
    this.session = signal(new Session(this, recording && { recorded: true }, recording));
  }

  get id(): string {
    return this.record.value.id;
  }

  /** Whether leaving it would lose nothing that the user has done. */
  get isSaved(): boolean {
    const parts = [
      this.history.steps,
      this.workspace.present,
      this.memories,
      this.results,
      this.session.peek(),
      ...this.#sessions,
    ];
    return this.#storedRecord === this.record.peek() && parts.every(({ isSaved }) => isSaved);
  }

  /** Reads its parts, and opens the session of that id, or with none the latest. */
  async load(sessionID?: string): Promise<this> {
    const { history, workspace, memories, sessions } = this;
    await Promise.all(
      [history.steps, workspace.present, workspace.replaced, memories, sessions].map((part) => part.load()),
    );
    await this.openSession(sessionID ?? newestFirst(sessions.all.values())[0]?.id ?? "");
    return this;
  }

  /** Takes in what another tab has stored. */
  async refresh(kind: string): Promise<void> {
    const { workspace, memories, sessions } = this;
    await { files: workspace.present, replaced: workspace.replaced, memories, sessions }[kind]?.load();
  }

  /** Changes the project, in one undoable step. A source that gives way to another language's is shelved. */
  change(project: Project, changes: Shelf = {}): void {
    const before = this.record.peek();
    const shelf = patched(before.shelf, changes);
    const [left, chosen] = [before.project.source, project.source?.language ?? ""];
    if (left && left.language !== chosen)
      shelf.sources = patched(shelf.sources, { [left.language]: left.code, [chosen]: undefined });
    this.history.note(before, project);
    this.amend({ project, shelf });
  }

  travel(direction: "undo" | "redo"): void {
    this.amend(this.history.travel(direction, this.record.peek()));
  }

  /** Changes what is no part of the user's writing, and so no step. */
  amend(changes: Partial<DocumentRecord>): void {
    this.record.value = patched(this.record.peek(), { ...changes, updated: Date.now() });
    void this.save();
  }

  readonly save = oneAtATime(() => this.#inTurn(() => this.#store()));

  /** If another tab has changed it meanwhile, this tab's version becomes a copy. */
  async #store(): Promise<void> {
    const mine = this.record.peek();
    if (mine === this.#storedRecord) return;
    const stamp = await transact(async (transaction) => {
      const stored = await transaction.objectStore("documents").get(mine.id);
      const overtaken = stored !== undefined && parseExactly<DocumentRecord>(stored).revision !== mine.revision;
      const copy = overtaken && { id: newID(), name: `${nameOf(mine)} (copy)` };
      const stamp = { id: mine.id, revision: newID(), updated: mine.updated || Date.now(), ...copy };
      if (copy) await copyParts(transaction, mine.id, copy.id);
      await transaction.objectStore("documents").put(this.storable({ ...mine, ...stamp }), stamp.id);
      return stamp;
    });
    const [latest, isNew] = [this.record.peek(), !mine.revision];
    const stamped = { ...latest, ...stamp, updated: latest.updated || stamp?.updated || Date.now() };
    if (stamp && latest === mine) this.#storedRecord = stamped;
    this.record.value = stamped;
    if (!stamp) return;
    askToPersist();
    if (stamp.id !== mine.id)
      tell("Another tab changed this project, so this tab's version is now a copy. Both are under Saved.");
    if (isNew && !this.session.peek().isSaved) void this.session.peek().save(); // a recording that came with it
    announce();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    const result = this.#queue.then(() => (this.#deleted ? undefined : work()));
    this.#queue = result;
    return result;
  }

  read<Result>(work: Work<Result>): Promise<Result | undefined> {
    return this.#inTurn(async () =>
      this.record.peek().revision ? transact((transaction) => work(transaction, this.id)) : undefined,
    );
  }

  write<Result>(work: Work<Result>): Promise<Result | undefined> {
    if (!this.record.peek().revision) void this.#inTurn(() => this.#store());
    return this.read(work);
  }

  /** Resolves once all that has been changed so far has been stored, or refused. */
  async settled(): Promise<void> {
    await Promise.all(
      [this.history.steps, this.workspace.present, this.memories, this.results].map((part) => part.save()),
    );
    await this.#queue;
  }

  storable(value: unknown): string {
    return withoutKeys(value, enteredKeys(), this.record.peek().keptKeys);
  }

  /** Stops it from being stored again, and removes all of it. */
  delete(): Promise<unknown> {
    const deleting = this.#inTurn(() =>
      transact((transaction) =>
        Promise.all([
          transaction.objectStore("documents").delete(this.id),
          transaction.objectStore("parts").delete(under(this.id)),
        ]),
      ),
    );
    this.#queue = deleting.then(() => (this.#deleted = true));
    return this.#queue;
  }

  readonly cache: ResultCache = {
    get: (dir, key) => this.cached.get(`${key} ${dir}`),
    put: (dir, key, entry) => {
      const keys = [...enteredKeys(), ...keysIn(this.record.peek().project).map(({ key }) => key)];
      if (keys.some((key) => entry.includes(key))) this.cached.hold(`${key} ${dir}`, entry);
      else void this.cached.set(`${key} ${dir}`, entry);
    },
  };

  /** Opens a new session, which may begin with a log. */
  newSession(record?: Partial<SessionRecord>, events?: RunEvent[]): Session {
    return this.#show(new Session(this, record, events));
  }

  async readSession(id: string): Promise<Session | undefined> {
    return [...this.#sessions].find((held) => held.id === id && !held.isSaved) ?? Session.read(this, id);
  }

  async openSession(id: string): Promise<void> {
    const session = await this.readSession(id);
    if (session) this.#show(session);
  }

  #show(session: Session): Session {
    for (const held of this.#sessions) if (held.isSaved) this.#sessions.delete(held);
    this.#sessions.add(this.session.peek());
    this.session.value = session;
    return session;
  }

  async deleteSession(id: string): Promise<void> {
    if (id === this.session.peek().id) this.newSession();
    await this.sessions.set(id, undefined);
    await this.write((transaction, document) => transaction.objectStore("parts").delete(under(document, "events", id)));
  }
}
