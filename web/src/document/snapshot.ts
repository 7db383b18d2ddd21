// A document as plain data, to be carried to another browser. Its undo history and cached results stay behind.
import type { RunEvent } from "loupe";
import { transact } from "./database";
import type { Document } from "./document";
import type { DocumentRecord, PartKey, SessionRecord } from "./records";
import { newID } from "./values";

export interface Snapshot {
  record: Pick<DocumentRecord, "name" | "updated" | "project" | "shelf" | "shared">;
  sessions: { record: Omit<SessionRecord, "revision">; events: RunEvent[] }[];
  memories: Record<string, string[]>;
  results: Record<string, string>;
  files: Record<string, Uint8Array>;
  replaced: Record<string, Uint8Array>;
}

/** Takes in what storage has refused, too. */
export async function snapshotOf(document: Document): Promise<Snapshot> {
  await document.results.load();
  const { name, updated, project, shelf, shared } = document.record.value;
  const sessions: Snapshot["sessions"] = [];
  for (const id of [...document.sessions.all.keys()].sort()) {
    const open = document.session.value;
    const session = id === open.id ? open : await document.readSession(id);
    if (!session) continue;
    const { revision: _, ...record } = session.record.value;
    sessions.push({ record, events: session.events.slice() });
  }
  return {
    record: { name, updated, project, shelf, shared },
    sessions,
    memories: Object.fromEntries(document.memories.all),
    results: Object.fromEntries(document.results.all),
    files: Object.fromEntries(document.workspace.present.all),
    replaced: Object.fromEntries(document.workspace.replaced.all),
  };
}

/**
 * Stores a snapshot as a new document, whole or not at all, and returns whether it could. Anyone may have written
 * it, so its code waits for the user's consent.
 */
export async function storeSnapshot({ record, sessions, memories, ...verbatim }: Snapshot): Promise<boolean> {
  const [id, revision] = [newID(), newID()];
  const parts: [PartKey, string | Uint8Array][] = [];
  for (const { record, events } of sessions) {
    parts.push([[id, "sessions", record.id], JSON.stringify({ ...record, revision })]);
    parts.push([[id, "events", record.id, 0], JSON.stringify(events)]);
  }
  for (const [user, notes] of Object.entries(memories)) parts.push([[id, "memories", user], JSON.stringify(notes)]);
  for (const kind of ["results", "files", "replaced"] as const)
    for (const [name, value] of Object.entries(verbatim[kind])) parts.push([[id, kind, name], value]);
  const stored = await transact((transaction) =>
    Promise.all([
      transaction.objectStore("documents").put(JSON.stringify({ ...record, id, revision, untrusted: true }), id),
      ...parts.map(([key, value]) => transaction.objectStore("parts").put(value, key as IDBValidKey[])),
    ]),
  );
  return stored !== undefined;
}
