import { computed } from "@preact/signals";
import { type Owner, Part } from "./part";

/** How many versions of one file are kept that a tool both wrote and replaced. All others are kept until discarded. */
const MOST_DRAFTS = 5;

/** A file as it was before something replaced or deleted it. */
export interface EarlierVersion {
  name: string;
  path: string;
  time: number;
  data: Uint8Array;
}

/** The files that a document's tools can read and write. */
export class Workspace {
  /** By time and path. */
  readonly replaced: Part<Uint8Array>;
  /** By path. */
  readonly present: Part<Uint8Array>;
  readonly files = computed(() => Object.fromEntries(this.present.all));
  readonly #drafts = new WeakSet<Uint8Array>();
  #lastTime = 0;

  constructor(owner: Owner) {
    this.replaced = new Part(owner, "replaced");
    this.present = new Part(owner, "files", undefined, this.replaced);
  }

  /** Newest first. */
  get earlierVersions(): EarlierVersion[] {
    const versions = [...this.replaced.all].map(([name, data]) => {
      return { name, data, time: Number.parseInt(name, 10), path: name.slice(name.indexOf(" ") + 1) };
    });
    return versions.sort((a, b) => b.time - a.time);
  }

  /** Writes a file, or with no data removes it. Whatever else stood there is kept. */
  write(path: string, data: Uint8Array | undefined): Promise<unknown> {
    const before = this.present.all.get(path);
    if (before && (before.length !== data?.length || before.some((byte, i) => byte !== data[i]))) {
      this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
      void this.replaced.set(`${this.#lastTime} ${path}`, before);
    } else if (before) {
      return Promise.resolve();
    }
    return this.present.set(path, data);
  }

  /** Is write for a tool's change. It returns the version that this displaced, unless that was a tool's own. */
  writeForTool(path: string, data: Uint8Array | undefined): EarlierVersion | undefined {
    const before = this.present.all.get(path);
    if (data) this.#drafts.add(data);
    void this.write(path, data);
    const versions = this.earlierVersions.filter((version) => version.path === path);
    const drafts = versions.filter((version) => this.#drafts.has(version.data));
    for (const draft of drafts.slice(MOST_DRAFTS)) void this.discard(draft);
    return versions.find((version) => version.data === before && !drafts.includes(version));
  }

  async restore(version: EarlierVersion): Promise<void> {
    this.#drafts.delete(version.data);
    await this.write(version.path, version.data);
    if (this.present.isSaved) await this.discard(version);
  }

  discard({ name }: EarlierVersion): Promise<unknown> {
    return this.replaced.set(name, undefined);
  }
}
