import { computed, effect, signal } from "@preact/signals";
import { announce, onAnnounced, withDatabase } from "../storage/database";
import { project } from "./project";

const userID = computed(() => project.value.user_id ?? "");
const byUser = signal<ReadonlyMap<string, string[]>>(new Map());

/** The notes about the project's user. */
export const memories = computed(() => byUser.value.get(userID.value) ?? []);

function hold(user: string, notes: string[]): void {
  byUser.value = new Map(byUser.peek()).set(user, notes);
}

async function read(user: string): Promise<void> {
  const stored = await withDatabase((db) => db.get("memories", user));
  if (stored) hold(user, stored);
}

export function followMemories(): void {
  effect(() => void read(userID.value));
  onAnnounced("memories", () => read(userID.value));
}

/** Stores the difference between two lists rather than the new one, so that another tab's notes stay. */
export async function changeMemories(before: string[], after: string[]): Promise<void> {
  const user = userID.value;
  const merge = (notes: string[]) => [
    ...new Set([
      ...after.filter((note) => notes.includes(note) || !before.includes(note)),
      ...notes.filter((note) => !before.includes(note)),
    ]),
  ];
  hold(user, merge(memories.value));
  await withDatabase(async (db) => {
    const { store, done } = db.transaction("memories", "readwrite");
    await Promise.all([store.put(merge((await store.get(user)) ?? []), user), done]);
    announce("memories");
  });
}
