// Where cached results go if the caller gives no store of its own.
import { type IDBPDatabase, openDB } from "idb";
import type { ResultCache } from "./options";

const STORE = "results";
let opened: Promise<IDBPDatabase> | undefined;

function database(): Promise<IDBPDatabase> {
  opened ??= openDB("loupe-cache", 1, { upgrade: (db) => db.createObjectStore(STORE) });
  return opened;
}

export const browserCache: ResultCache = {
  get: async (dir, key) => (await database()).get(STORE, [dir, key]),
  put: async (dir, key, entry) => (await database()).put(STORE, entry, [dir, key]),
};

/** Forgets every result, and returns how many there were. */
export async function clearCache(): Promise<number> {
  const { store } = (await database()).transaction(STORE, "readwrite");
  const count = await store.count();
  await store.clear();
  return count;
}
