// Weights are kept in IndexedDB, the only large store that a page has on plain http.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { StoredWeights } from "./types";

interface Entry extends StoredWeights {
  /** The hash that a download must come to. */
  sha256?: string;
}

interface Schema extends DBSchema {
  weights: { key: string; value: Entry };
  /** A file's consecutive pieces, by its id and their offsets. */
  pieces: { key: [string, number]; value: Blob };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>("loupe-weights", 1, {
    upgrade(db) {
      db.createObjectStore("weights", { keyPath: "id" });
      db.createObjectStore("pieces");
    },
  });
  return opened;
}

const piecesOf = (id: string) => IDBKeyRange.bound([id, 0], [id, Number.MAX_SAFE_INTEGER]);

export const allEntries = async () => (await database()).getAll("weights");
export const entryOf = async (id: string) => (await database()).get("weights", id);
export const contentOf = async (id: string) => new Blob(await (await database()).getAll("pieces", piecesOf(id)));

/** Stores an entry with the piece that ends at its count of bytes received. A first piece replaces all that was there. */
export async function keep(entry: Entry, piece: Blob): Promise<void> {
  const transaction = (await database()).transaction(["weights", "pieces"], "readwrite");
  const [pieces, offset] = [transaction.objectStore("pieces"), entry.received - piece.size];
  try {
    await Promise.all([
      offset === 0 && pieces.delete(piecesOf(entry.id)),
      pieces.put(piece, [entry.id, offset]),
      transaction.objectStore("weights").put(entry),
      transaction.done,
    ]);
  } catch (error) {
    const cause = transaction.error ?? (error as Error);
    const why = cause.name === "QuotaExceededError" ? "is full" : `refused them (${cause.message})`;
    throw new Error(
      `the weights cannot be kept, because this browser's storage ${why}. Free some disk space, or leave private browsing, and try again`,
    );
  }
}

export async function forget(id: string): Promise<void> {
  const transaction = (await database()).transaction(["weights", "pieces"], "readwrite");
  await Promise.all([
    transaction.objectStore("weights").delete(id),
    transaction.objectStore("pieces").delete(piecesOf(id)),
    transaction.done,
  ]);
}
