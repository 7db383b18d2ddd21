import { asDiagnostics, type Client } from "../client";
import type { Options } from "../options";
import type { Advice, Description, Diagnostic, Project } from "../types.gen";

export interface SourceMethods {
  /** The tools that a model would be sent, and what is wrong with the project. Go source is read, not compiled. */
  describe(project: Project, options?: Options): Promise<Description>;
  /** The compiler's errors for Go source. This loads the Go runner, but runs none of the code. */
  check(project: Project, options?: Options): Promise<Diagnostic[]>;
  /** What would make a model choose or fill the project's tools badly, and what each costs. */
  lint(project: Project, options?: Options): Promise<Advice>;
}

/** @internal */
export const sourceMethods = (engine: Client): SourceMethods => ({
  describe: (project, options) =>
    engine
      .ask<Description>("describe", { project }, options)
      .catch((error) => ({ tools: [], details: [], diagnostics: asDiagnostics(error) })),
  check: (project, options) => engine.ask<Diagnostic[]>("check", { project }, options).catch(asDiagnostics),
  lint: (project, options) => engine.ask("lint", { project }, options),
});
