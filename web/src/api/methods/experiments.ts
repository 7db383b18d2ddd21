import type { Client } from "../client";
import type { Options } from "../options";
import type { Project, RunEvent } from "../types.gen";

export interface ExperimentMethods {
  /** Runs the prompt only as far as the model's first reply, so that no tool runs. */
  choose(project: Project, options?: Options): AsyncGenerator<RunEvent, void>;
}

/** @internal */
export const experimentMethods = (workbench: Client): ExperimentMethods => ({
  choose: (project, options) => workbench.stream("choose", { project }, options),
});
