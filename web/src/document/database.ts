import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { messageOf } from "../api/engine/messages";
import { tell } from "./alerts";
import { embedded } from "./embedded";
import { isStorageFull } from "./full";
import { migrateFromVersion1 } from "./migration";

const VERSION = 2;

export interface Schema extends DBSchema {
  /** Each DocumentRecord as JSON, by its id. */
  documents: { key: string; value: string };
  /** All else that belongs to a document, by its PartKey. */
  parts: { key: IDBValidKey[]; value: string | Uint8Array };
}

export type Transaction = IDBPTransaction<Schema, ["documents", "parts"], "readwrite">;

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function open(): Promise<IDBPDatabase<Schema>> {
  return openDB<Schema>("loupe", VERSION, {
    upgrade(db, from, _to, transaction) {
      db.createObjectStore("documents");
      db.createObjectStore("parts");
      transaction.done.catch(() => {}); // opening fails with it, and the old version stays whole
      if (from === 1) migrateFromVersion1(transaction).catch(() => transaction.abort());
    },
    blocking: () => void opened?.then((db) => db.close()), // a newer release in another tab is waiting
  });
}

/**
 * Runs work in a transaction, all of which happens or none. If that fails, the result
 * is undefined, the user is told, and the page goes on with what is in memory.
 */
export async function transact<Result>(
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result | undefined> {
  if (embedded) return undefined;
  try {
    opened ??= open().catch((error) => {
      opened = undefined; // there may be room for it later
      throw error;
    });
    const transaction = (await opened).transaction(["documents", "parts"], "readwrite");
    const working = work(transaction).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw error;
    });
    const [outcome, ending] = await Promise.allSettled([working, transaction.done]);
    if (outcome.status === "rejected") throw transaction.error ?? outcome.reason;
    if (ending.status === "rejected") throw ending.reason;
    return outcome.value;
  } catch (error) {
    tell(
      isStorageFull(error)
        ? "The browser's storage is full, so your work is not being saved. It stays in this tab; delete projects or files to make room."
        : `The browser's storage is unavailable (${messageOf(error)}), so your work is not being saved. It stays in this tab.`,
    );
    return undefined;
  }
}

/** The keys that begin with these members. A list sorts after every string and number. */
export const under = (...prefix: string[]) => IDBKeyRange.bound(prefix, [...prefix, []]);

export async function copyParts(transaction: Transaction, from: string, to: string): Promise<void> {
  const parts = transaction.objectStore("parts");
  for await (const { key, value } of parts.iterate(under(from))) await parts.put(value, key.with(0, to));
}

const tabs = new BroadcastChannel("loupe");

/** Tells the other tabs that the list of documents has changed, or some parts of one. */
export function announce(...change: [] | [document: string, kind: string]): void {
  tabs.postMessage(change);
}

export function onAnnounced(refresh: (document?: string, kind?: string) => unknown): void {
  tabs.addEventListener("message", ({ data }: MessageEvent<string[]>) => refresh(...data));
}
