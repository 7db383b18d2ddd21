import { wholeBody } from "./download";
import { messageOf } from "./engine/messages";
import type { Progress } from "./options";

/** Downloads the site's large files, each once, and reports how far they are. */
export class Assets {
  readonly #downloads = new Map<string, Promise<Blob>>();

  constructor(
    private readonly root: string,
    readonly onProgress?: (progress: Progress) => void,
  ) {}

  url(asset: Asset): URL {
    return new URL(asset.path, this.root);
  }

  /** Returns a fresh copy of each file, which the caller may transfer. One that is named *.xzbin comes inflated. */
  async load(label: string, assets: Asset[]): Promise<ArrayBuffer[]> {
    const missing = assets.filter((asset) => !this.#downloads.has(asset.path));
    const total = missing.reduce((sum, asset) => sum + asset.size, 0);
    let loaded = 0;
    const report = (bytes: number) => {
      loaded = Math.min(total, loaded + bytes);
      if (total > 0) this.onProgress?.({ label, loaded, total });
    };
    report(0);
    for (const asset of missing) this.#downloads.set(asset.path, this.#download(asset, report));
    try {
      return await Promise.all(
        assets.map(async ({ path }) => (await this.#downloads.get(path))?.arrayBuffer() ?? new ArrayBuffer(0)),
      );
    } finally {
      report(total);
    }
  }

  async #download(asset: Asset, report: (bytes: number) => void): Promise<Blob> {
    try {
      const file = fetch(this.url(asset)).then((response) => wholeBody(response, asset.size, report));
      return await (asset.path.endsWith(".xzbin") ? this.#inflate(file) : file);
    } catch (error) {
      this.#downloads.delete(asset.path); // so that the next use tries again
      throw new Error(
        `${asset.path} could not be downloaded (${messageOf(error)}); check the connection and try again`,
      );
    }
  }

  /** The worker starts while the file is still on its way. */
  #inflate(file: Promise<Blob>): Promise<Blob> {
    const worker = new Worker(this.url(ASSETS.xzWorker));
    return new Promise<Blob>((resolve, reject) => {
      worker.onerror = () => reject(new Error(`${ASSETS.xzWorker.path} could not be loaded`));
      worker.onmessage = ({ data }: MessageEvent<Blob | string>) =>
        typeof data === "string" ? reject(new Error(data)) : resolve(data);
      file.then((compressed) => worker.postMessage(compressed), reject);
    }).finally(() => worker.terminate());
  }
}
