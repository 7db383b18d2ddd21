// A document's finished trials.
import { signal } from "@preact/signals";
import type { KeptTrial, Prepared } from "loupe";
import type { Document } from "../../document/document";
import { adoptResults } from "../../document/migration";
import type { Part } from "../../document/part";

type Slot = Omit<KeptTrial, "trial">;

const nameOf = (slot: Slot) => JSON.stringify([slot.variant, slot.case, slot.repeat]);

/** No variant has this key. */
const VARIANTS = nameOf({ variant: "", case: "variants", repeat: 0 });

class Results {
  /** Changes when trials are removed, and when a batch of them has been saved. */
  readonly revision = signal(0);
  readonly #held = new Map<string, KeptTrial>();
  readonly #loads = new Map<string, Promise<void>>();
  readonly #loaded: Promise<void>;

  constructor(private readonly part: Part<string>) {
    this.#loaded = part.load();
  }

  /** The trials of the variants with these keys. */
  async of(variants: string[]): Promise<KeptTrial[]> {
    for (const variant of variants) {
      if (!this.#loads.has(variant)) this.#loads.set(variant, this.#load(variant));
      await this.#loads.get(variant);
    }
    return [...this.#held.values()].filter(({ variant }) => variants.includes(variant));
  }

  async #load(key: string): Promise<void> {
    await this.#loaded;
    await adoptResults(key, this.part).catch(() => {}); // they stay where they are, for the next try
    for (const [name, trial] of this.part.all) {
      if (!name.startsWith(`["${key}"`)) continue;
      const [variant, asked, repeat] = JSON.parse(name);
      this.#held.set(name, { variant, case: asked, repeat, trial: JSON.parse(trial) });
    }
  }

  /** The variants as they were when trials were last made, if the project then had these settings. */
  async variantsFor(settings: string): Promise<Prepared[] | undefined> {
    await this.#loaded;
    const kept = JSON.parse(this.part.all.get(VARIANTS) ?? "{}");
    return kept.settings === settings ? kept.variants : undefined;
  }

  keepVariants(settings: string, variants: Prepared[]): void {
    void this.part.set(VARIANTS, JSON.stringify({ settings, variants }));
  }

  at(slot: Slot): KeptTrial | undefined {
    return this.#held.get(nameOf(slot));
  }

  keep(kept: KeptTrial): void {
    this.#held.set(nameOf(kept), kept);
    void this.part.set(nameOf(kept), JSON.stringify(kept.trial));
  }

  async saved(): Promise<void> {
    await this.part.save();
    this.revision.value++;
  }

  /** Removes the results of the variants with these keys or, with none given, all. */
  async remove(variants?: string[]): Promise<void> {
    const matches = (name: string) => !variants || variants.includes(JSON.parse(name)[0]);
    await this.part.remove(matches);
    for (const name of this.#held.keys()) if (matches(name)) this.#held.delete(name);
    this.revision.value++;
  }
}

const byDocument = new WeakMap<Document, Results>();

export function resultsOf(document: Document): Results {
  const results = byDocument.get(document) ?? new Results(document.results);
  byDocument.set(document, results);
  return results;
}
