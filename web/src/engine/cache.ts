// The results of tools with cache_results. A tool's cache_dir is the first part of the key.
import { type IDBPDatabase, openDB } from "idb";

const STORE = "results";
let opened: Promise<IDBPDatabase> | undefined;

function database(): Promise<IDBPDatabase> {
  opened ??= openDB("loupe-cache", 1, { upgrade: (db) => db.createObjectStore(STORE) });
  return opened;
}

export async function cacheGet(dir: string, key: string): Promise<string | undefined> {
  return (await database()).get(STORE, [dir, key]);
}

export async function cachePut(dir: string, key: string, entry: string): Promise<void> {
  await (await database()).put(STORE, entry, [dir, key]);
}

/** Forgets every result, and returns how many there were. */
export async function clearCache(): Promise<number> {
  const { store } = (await database()).transaction(STORE, "readwrite");
  const count = await store.count();
  await store.clear();
  return count;
}
