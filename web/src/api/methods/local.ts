import type { Client } from "../client";
import type { LocalConnection } from "../local/connection";
import type { DownloadInfo, Hardware, Likelihoods, ReplyPoint, StoredWeights } from "../local/types";
import type { Options, Progress } from "../options";
import type { Project, SentRequest } from "../types.gen";

type Stoppable = Pick<Options, "signal">;

/** The model of a project whose api is "local". No run downloads weights: they must have been stored first. */
export interface LocalModel {
  /** The weights in this browser, whole or in part. */
  stored(): Promise<StoredWeights[]>;
  /** What download would fetch. Only the site itself is asked. */
  downloadInfo(): Promise<DownloadInfo>;
  /** Downloads, checks and stores the default model's weights. It goes on from where it was stopped. */
  download(options?: Stoppable & { onProgress?(progress: Progress): void }): Promise<void>;
  /** Stores a GGUF file, and returns the id by which a project names it. */
  add(file: File): Promise<string>;
  remove(id: string): Promise<void>;
  /** Limits what the model runs on. By default it has half of the cores, and the graphics card. */
  limit(most: Partial<Hardware>): Promise<void>;
  /** Has the model read the project's first request ahead of a run, which cuts this short. No tool runs. */
  prepare(project: Project, options?: Options): Promise<Hardware>;
  /** How likely the model is to call each tool of a Chat Completions request, at the reply's start or at a call. */
  likelihoods(body: string, options?: Stoppable & { at?: ReplyPoint }): Promise<Likelihoods>;
}

/** @internal */
export const localMethods = (engine: Client, local: LocalConnection): LocalModel => ({
  stored: () => local.call("stored", undefined),
  downloadInfo: () => local.call("downloadInfo", undefined),
  download: (options) => local.call("download", undefined, options),
  add: (file) => local.call("add", file),
  remove: (id) => local.call("remove", id),
  limit: (most) => local.call("limit", most),
  async prepare(project, options) {
    const { body } = await engine.ask<SentRequest>("opening", { project }, options);
    return local.call("prepare", body, { signal: options?.signal });
  },
  likelihoods: (body, { at, signal } = {}) => local.call("likelihoods", { body, at }, { signal }),
});
