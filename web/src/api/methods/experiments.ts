import { type Client, withoutEvidence } from "../client";
import type { Options } from "../options";
import type {
  AppliedVariant,
  Case,
  DraftedVariant,
  ExperimentProgress,
  KeptTrial,
  Prepared,
  Project,
  Report,
  RunEvent,
  SentRequest,
  Spread,
  Variant,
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
  /** Makes the trials that are lacking, until it is aborted. It never uses askOrigin. */
  experiment(standing: Standing, options?: ExperimentOptions): Promise<Report>;
  /** These ask no model. */
  score(standing: Standing, options?: Options): Promise<Report>;
  csv(standing: Standing, options?: Options): Promise<string>;
  trialRequest(standing: Standing, trial: KeptTrial, options?: Options): Promise<SentRequest>;
  /** The known cases, and then the new ones of a CSV, JSON Lines or BFCL file. BFCL's answers go into the known ones. */
  readCases(file: Blob, known?: Case[]): Promise<Case[]>;
  /** Sends the last request that the events show to the project's model ten times. No tool runs. */
  askAgain(project: Project, events: RunEvent[], options?: Options): Promise<Spread>;
  /** That request's conversation, as a case that does not yet say what is right. */
  caseAt(events: RunEvent[], options?: Options): Promise<Case>;
  /** These have the project's model write, in one request. */
  draftVariant(standing: Standing, options?: Options): Promise<DraftedVariant>;
  draftCases(standing: Standing, options?: Options): Promise<Case[]>;
  /** The changes that make a variant the project, with its descriptions in the source's doc text. */
  applyVariant(project: Project, variant: Variant, options?: Options): Promise<AppliedVariant>;
}

/** The service refuses a smaller file than this, so the rest of one need not be read. */
const MOST_BYTES = 9 << 20;

/** @internal */
export const experimentMethods = (workbench: Client): ExperimentMethods => ({
  choose: (project, options) => workbench.stream("choose", { project }, options),
  variants: (project, options) => workbench.ask("variants", { project }, options),
  experiment: (standing, { keys, onProgress, askOrigin: _, ...options } = {}) =>
    workbench.ask("experiment", { ...standing, keys, live: Boolean(onProgress) }, options, {
      onEvents(items: unknown[]) {
        for (const item of items) onProgress?.(item as ExperimentProgress);
      },
    }),
  score: (standing, options) => workbench.ask("score", standing, options),
  csv: (standing, options) => workbench.ask("csv", standing, options),
  trialRequest: (standing, trial, options) => workbench.ask("trialRequest", { ...standing, trials: [trial] }, options),
  askAgain: (project, events, options) =>
    workbench.ask("askAgain", { project, events: withoutEvidence(events) }, options),
  caseAt: (events, options) => workbench.ask("caseAt", { events: withoutEvidence(events) }, options),
  draftVariant: (standing, options) => workbench.ask("draftVariant", standing, options),
  draftCases: (standing, options) => workbench.ask("draftCases", standing, options),
  applyVariant: (project, variant, options) => workbench.ask("applyVariant", { project, variant }, options),
  async readCases(file, known) {
    const reader = new FileReader();
    await new Promise((resolve, reject) => {
      reader.onloadend = () => (reader.error ? reject(reader.error) : resolve(undefined));
      reader.readAsDataURL(file.slice(0, MOST_BYTES));
    });
    return workbench.ask("cases", { data: String(reader.result).split(",")[1] ?? "", known });
  },
});
