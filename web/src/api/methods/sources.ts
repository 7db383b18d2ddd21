import { asDiagnostics, type Client } from "../client";
import type { Options } from "../options";
import type { Advice, Comparison, Description, Detected, Diagnostic, Project, ProviderView } from "../types.gen";

export interface SourceMethods {
  /** The tools that a model would be sent, and what is wrong with the project. Go source is read, not compiled. */
  describe(project: Project, options?: Options): Promise<Description>;
  /** The compiler's errors for Go source. This loads the Go runner, but runs none of the code. */
  check(project: Project, options?: Options): Promise<Diagnostic[]>;
  /** What would make a model choose or fill the project's tools badly, and what each costs. */
  lint(project: Project, options?: Options): Promise<Advice>;
  /** The tools as each provider would get them, with what it refuses or ignores. Nothing is sent. */
  providers(project: Project, options?: Options): Promise<ProviderView[]>;
  /** The language of some code, and the framework that it imports. Nothing is run or loaded. */
  detect(code: string): Promise<Detected>;
  /**
   * What Loupe and each real framework make of the source's plain functions. Each framework is loaded for
   * its column; `only` names the one to load. A failure is the `error` of a column.
   */
  schemas(project: Project, options?: Options & { only?: string }): Promise<Comparison>;
}

/** @internal */
export const sourceMethods = (engine: Client): SourceMethods => ({
  describe: (project, options) =>
    engine
      .ask<Description>("describe", { project }, options)
      .catch((error) => ({ tools: [], details: [], diagnostics: asDiagnostics(error) })),
  check: (project, options) => engine.ask<Diagnostic[]>("check", { project }, options).catch(asDiagnostics),
  lint: (project, options) => engine.ask("lint", { project }, options),
  providers: (project, options) => engine.ask("providers", { project }, options),
  detect: (code) => engine.ask("detect", { code }),
  schemas: (project, { only, ...options } = {}) => engine.ask("schemas", { project, only }, options),
});
