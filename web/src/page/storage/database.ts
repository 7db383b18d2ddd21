import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Project, RunEvent } from "loupe";
import { messageOf } from "../../engine/messages";
import { tell } from "../state/alerts";
import { embedded } from "./embedded";
import { isStorageFull } from "./full";

/** The version of everything in the database. A change to any record needs a migration in upgrade. */
const VERSION = 1;

/** A record that several tabs may hold. A tab overwrites only the revision that it has seen. */
export interface Shared {
  id: string;
  revision: string;
  updated: number;
}

export interface StoredProject extends Shared {
  project: Project;
  /** The code of the languages that are not selected. */
  shelved: Record<string, string>;
  /** It came from elsewhere, and the visitor has not agreed to run it. */
  untrusted?: boolean;
}

export interface StoredSession extends Shared {
  title: string;
  /** The state as the user edited it, until a run takes it up. */
  editedState?: Record<string, unknown>;
  /** The source that it last ran with. */
  source?: Project["source"];
  /** Set on a branch: the first session of its family, how many events it took over, and what was changed. */
  fork?: { root: string; at: number; label: string; created: number };
}

interface Schema extends DBSchema {
  projects: { key: string; value: StoredProject };
  sessions: { key: string; value: StoredSession };
  /** A session's log in pieces, by session and the position of a piece's first event. */
  events: { key: [string, number]; value: RunEvent[] };
  /** By user id. */
  memories: { key: string; value: string[] };
  /** By path. */
  files: { key: string; value: Uint8Array };
}

export type Database = IDBPDatabase<Schema>;

let opened: Promise<Database> | undefined;

function open(): Promise<Database> {
  return openDB<Schema>("loupe", VERSION, {
    upgrade(db) {
      db.createObjectStore("projects", { keyPath: "id" });
      db.createObjectStore("sessions", { keyPath: "id" });
      db.createObjectStore("events");
      db.createObjectStore("memories");
      db.createObjectStore("files");
    },
    blocking: () => void opened?.then((db) => db.close()), // a newer release in another tab is waiting
  });
}

/** Runs work on the database. If that fails, the user is told and the page goes on with what is in memory. */
export async function withDatabase<Result>(work: (db: Database) => Promise<Result>): Promise<Result | undefined> {
  if (embedded) return undefined;
  try {
    opened ??= open().catch((error) => {
      opened = undefined; // there may be room for it later
      throw error;
    });
    return await work(await opened);
  } catch (error) {
    tell(
      isStorageFull(error)
        ? "The browser's storage is full, so your work is not being saved. It stays in this tab; delete sessions or files to make room."
        : `The browser's storage is unavailable (${messageOf(error)}), so your work is not being saved. It stays in this tab.`,
    );
    return undefined;
  }
}

/** crypto.randomUUID is absent on plain http. */
export function newID(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(6)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function newestFirst<Item extends Shared>(records: Item[] | undefined): Item[] {
  return (records ?? []).toSorted((a, b) => b.updated - a.updated);
}

/** Returns a function that runs save, never twice at once, and once more if it was asked for meanwhile. */
export function oneAtATime(save: () => Promise<unknown>): () => Promise<unknown> {
  let running: Promise<unknown> = Promise.resolve();
  let waiting = false;
  return () => {
    if (!waiting) {
      waiting = true;
      running = running.then(() => {
        waiting = false;
        return save();
      });
    }
    return running;
  };
}

const tabs = new BroadcastChannel("loupe");
type Topic = "files" | "memories" | "sessions" | "projects";

/** Tells the other tabs that a store has changed. */
export function announce(topic: Topic): void {
  tabs.postMessage(topic);
}

export function onAnnounced(topic: Topic, refresh: () => unknown): void {
  tabs.addEventListener("message", ({ data }) => data === topic && refresh());
}
