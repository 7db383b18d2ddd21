import type { Client } from "../client";
import type { Options } from "../options";
import type {
  Case,
  ExperimentProgress,
  KeptTrial,
  Prepared,
  Project,
  Report,
  RunEvent,
  SentRequest,
} from "../types.gen";

/** A project's experiment, with the trials made so far. Without variants, its sources are declared anew. */
export interface Standing {
  project: Project;
  variants?: Prepared[];
  trials?: KeptTrial[];
}

export interface ExperimentOptions extends Options {
  /** The key and headers for each origin. Those of the options go only to the origin of the project's own model. */
  keys?: Record<string, Pick<Options, "apiKey" | "headers">>;
  /** Told of each trial, and given a report now and then. */
  onProgress?(progress: ExperimentProgress): void;
}

export interface ExperimentMethods {
  /** Runs the prompt only as far as the model's first reply, so that no tool runs. */
  choose(project: Project, options?: Options): AsyncGenerator<RunEvent, void>;
  /** The baseline and then each variant, as its model will see it. */
  variants(project: Project, options?: Options): Promise<Prepared[]>;
  /** Makes the trials that are lacking, until it is aborted. */
  experiment(standing: Standing, options?: ExperimentOptions): Promise<Report>;
  /** These ask no model. */
  score(standing: Standing, options?: Options): Promise<Report>;
  csv(standing: Standing, options?: Options): Promise<string>;
  trialRequest(standing: Standing, trial: KeptTrial, options?: Options): Promise<SentRequest>;
  /** Reads a CSV or JSON Lines file. */
  readCases(file: Blob): Promise<Case[]>;
}

/** The service refuses a smaller file than this, so the rest of one need not be read. */
const MOST_BYTES = 9 << 20;

/** @internal */
export const experimentMethods = (workbench: Client): ExperimentMethods => ({
  choose: (project, options) => workbench.stream("choose", { project }, options),
  variants: (project, options) => workbench.ask("variants", { project }, options),
  experiment: (standing, { keys, onProgress, ...options } = {}) =>
    workbench.ask("experiment", { ...standing, keys, live: Boolean(onProgress) }, options, {
      onEvents(items: unknown[]) {
        for (const item of items) onProgress?.(item as ExperimentProgress);
      },
    }),
  score: (standing, options) => workbench.ask("score", standing, options),
  csv: (standing, options) => workbench.ask("csv", standing, options),
  trialRequest: (standing, trial, options) => workbench.ask("trialRequest", { ...standing, trials: [trial] }, options),
  async readCases(file) {
    const reader = new FileReader();
    await new Promise((resolve, reject) => {
      reader.onloadend = () => (reader.error ? reject(reader.error) : resolve(undefined));
      reader.readAsDataURL(file.slice(0, MOST_BYTES));
    });
    return workbench.ask("cases", { data: String(reader.result).split(",")[1] ?? "" });
  },
});
