import { messageOf } from "../engine/messages";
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

  /** Returns a fresh copy of each file, which the caller may transfer. */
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
      const response = await fetch(this.url(asset));
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(piece, stream) {
          report(piece.length);
          stream.enqueue(piece);
        },
      });
      const blob = await new Response(response.body?.pipeThrough(counter)).blob();
      if (blob.size !== asset.size) throw new Error(`it has ${blob.size} bytes instead of ${asset.size}`);
      return blob;
    } catch (error) {
      this.#downloads.delete(asset.path); // so that the next use tries again
      throw new Error(
        `${asset.path} could not be downloaded (${messageOf(error)}); check the connection and try again`,
      );
    }
  }
}
