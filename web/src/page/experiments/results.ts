// A document's finished trials.
import { signal } from "@preact/signals";
import type { Document } from "../../document/document";
import { adoptResults } from "../../document/migration";
import type { Part } from "../../document/part";
import type { Trial } from "./trial";

const REDRAW_MS = 250;

/** What was asked: an arm's key, the prompt, and which repeat it was, from 0. */
export type Slot = [arm: string, prompt: string, repeat: number];

class Results {
  /** By arm, prompt and repeat. An arm is here once it has been loaded. */
  readonly #held = new Map<string, Map<string, Trial[]>>();
  readonly #wanted = new Set<string>();
  readonly #revision = signal(0);
  readonly #loaded: Promise<void>;
  #redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly part: Part<string>) {
    this.#loaded = part.load();
  }

  /** An arm's trials by prompt, or undefined until they have loaded. Its reader hears of changes a few times a second. */
  trialsOf(arm: string): ReadonlyMap<string, readonly (Trial | undefined)[]> | undefined {
    void this.#revision.value;
    if (!this.#wanted.has(arm)) void this.#load(arm);
    return this.#held.get(arm);
  }

  async #load(arm: string): Promise<void> {
    this.#wanted.add(arm);
    await this.#loaded;
    await adoptResults(arm, this.part).catch(() => {}); // they stay where they are, for the next try
    this.#held.set(arm, new Map());
    for (const [name, trial] of this.part.all)
      if (name.startsWith(`["${arm}"`)) this.#hold(JSON.parse(name), JSON.parse(trial));
    this.#show();
  }

  #hold([arm, prompt, repeat]: Slot, trial: Trial): void {
    const trials = this.#held.get(arm)?.get(prompt) ?? [];
    trials[repeat] = trial;
    this.#held.get(arm)?.set(prompt, trials);
  }

  #show(): void {
    clearTimeout(this.#redraw);
    this.#redraw = undefined;
    this.#revision.value++;
  }

  keep(slot: Slot, trial: Trial): void {
    this.#hold(slot, trial);
    void this.part.set(JSON.stringify(slot), JSON.stringify(trial));
    this.#redraw ??= setTimeout(() => this.#show(), REDRAW_MS);
  }

  async saved(): Promise<void> {
    await this.part.save();
    this.#show();
  }

  /** Removes the results of these arms or, with none given, all. */
  async remove(arms?: string[]): Promise<void> {
    await this.part.remove((name) => !arms || arms.includes(JSON.parse(name)[0]));
    for (const arm of arms ?? this.#held.keys()) this.#held.get(arm)?.clear();
    this.#show();
  }
}

const byDocument = new WeakMap<Document, Results>();

export function resultsOf(document: Document): Results {
  const results = byDocument.get(document) ?? new Results(document.results);
  byDocument.set(document, results);
  return results;
}
