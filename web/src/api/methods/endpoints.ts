import type { Client } from "../client";
import { type Diagnosis, diagnose } from "../diagnose";
import { messageOf } from "../engine/messages";
import type { Options } from "../options";
import type { Probe, Project } from "../types.gen";

export interface EndpointMethods {
  /** The ids of the models at the project's endpoint. */
  models(project: Project, options?: Options): Promise<string[]>;
  /** Tests the project's endpoint with one small request, and says what stands in the way. It never throws. */
  diagnose(project: Project, options?: Options): Promise<Diagnosis>;
}

/** @internal */
export const endpointMethods = (engine: Client): EndpointMethods => ({
  models: (project, options) => engine.ask("models", { project }, options),
  async diagnose(project, options) {
    try {
      const probe = await engine.ask<Probe>("probe", { project }, options);
      return await diagnose(probe, Object.keys(options?.headers ?? {}).length > 0);
    } catch (error) {
      return { cause: "other", summary: "The endpoint could not be tested.", evidence: messageOf(error) };
    }
  },
});
