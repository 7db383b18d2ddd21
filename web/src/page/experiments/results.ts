// Finished trials, in memory and in a database of their own.
import { signal } from "@preact/signals";
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { messageOf } from "../../engine/messages";
import { tell } from "../state/alerts";
import { oneAtATime } from "../storage/database";
import { isStorageFull } from "../storage/full";
import type { Trial } from "./trial";

/** A change to Trial or to Slot needs a migration in upgrade. */
const VERSION = 1;
const REDRAW_MS = 250;

/** What was asked: an arm's key, the prompt, and which repeat it was, from 0. */
export type Slot = [arm: string, prompt: string, repeat: number];

interface Schema extends DBSchema {
  trials: { key: Slot; value: Trial };
}

/** By arm, prompt and repeat. An arm is here once it has been loaded. */
const held = new Map<string, Map<string, Trial[]>>();
const wanted = new Set<string>();
const unsaved: [Slot, Trial][] = [];
const revision = signal(0);
let redraw: ReturnType<typeof setTimeout> | undefined;
let opened: Promise<IDBPDatabase<Schema>> | undefined;

const slotsOf = (arm: string) => IDBKeyRange.bound([arm], [arm, []]); // a list sorts after every string

async function withStore(work: (db: IDBPDatabase<Schema>) => Promise<unknown>): Promise<void> {
  try {
    opened ??= openDB<Schema>("loupe-experiments", VERSION, {
      upgrade: (db) => void db.createObjectStore("trials"),
      blocking: () => void opened?.then((db) => db.close()), // a newer release in another tab is waiting
    });
    await work(await opened);
  } catch (error) {
    const state = isStorageFull(error) ? "full" : `unavailable (${messageOf(error)})`;
    tell(`The browser's storage is ${state}, so results are not being saved. They stay in this tab, to be exported.`);
  }
}

/** An arm's trials by prompt, or undefined until they have loaded. Its reader hears of changes a few times a second. */
export function trialsOf(arm: string): ReadonlyMap<string, readonly (Trial | undefined)[]> | undefined {
  void revision.value;
  if (!wanted.has(arm)) void load(arm);
  return held.get(arm);
}

async function load(arm: string): Promise<void> {
  wanted.add(arm);
  let stored: [Slot[], Trial[]] = [[], []];
  await withStore(async (db) => {
    const { store } = db.transaction("trials");
    stored = await Promise.all([store.getAllKeys(slotsOf(arm)), store.getAll(slotsOf(arm))]);
  });
  const [slots, trials] = stored;
  held.set(arm, new Map());
  for (const [i, slot] of slots.entries()) hold(slot, trials[i] as Trial);
  showResults();
}

function hold([arm, prompt, repeat]: Slot, trial: Trial): void {
  const trials = held.get(arm)?.get(prompt) ?? [];
  trials[repeat] = trial;
  held.get(arm)?.set(prompt, trials);
}

export const saveResults = oneAtATime(() =>
  withStore(async (db) => {
    const { store, done } = db.transaction("trials", "readwrite");
    const writes = unsaved.map(([slot, trial]) => store.put(trial, slot));
    await Promise.all([done, ...writes]);
    unsaved.splice(0, writes.length); // after a failure they wait for the next try
  }),
);

export function keep(slot: Slot, trial: Trial): void {
  hold(slot, trial);
  unsaved.push([slot, trial]);
  void saveResults();
  redraw ??= setTimeout(showResults, REDRAW_MS);
}

export function showResults(): void {
  clearTimeout(redraw);
  redraw = undefined;
  revision.value++;
}

/** Removes the results of these arms or, with none given, all that are stored. */
export async function removeResults(arms?: string[]): Promise<void> {
  await saveResults();
  unsaved.splice(0, unsaved.length, ...unsaved.filter(([[arm]]) => arms && !arms.includes(arm)));
  await withStore((db) =>
    arms ? Promise.all(arms.map((arm) => db.delete("trials", slotsOf(arm)))) : db.clear("trials"),
  );
  for (const arm of arms ?? held.keys()) held.get(arm)?.clear();
  showResults();
}
