import type { ConversionMethods } from "./methods/conversions";
import type { EndpointMethods } from "./methods/endpoints";
import type { ExperimentMethods } from "./methods/experiments";
import type { LocalModel } from "./methods/local";
import type { RunMethods } from "./methods/runs";
import type { SourceMethods } from "./methods/sources";
import type { StartOptions } from "./options";
import type { Catalog } from "./types.gen";

export type { Diagnosis } from "./diagnose";
export type * from "./local/types";
export type { AgentsFile } from "./methods/conversions";
export type { LocalModel } from "./methods/local";
export type * from "./options";
export type * from "./types.gen";

/** Loupe's engine. Bad input to describe, check, run, resume and call gives a diagnostic or an error value, never a throw. */
export interface Loupe extends SourceMethods, RunMethods, EndpointMethods, ConversionMethods, ExperimentMethods {
  localModel: LocalModel;
  /** The built-in toolkits, with their options and what each needs. */
  catalog(): Promise<Catalog>;
  /** Whether the site is served with a relay. */
  hasRelay(): Promise<boolean>;
  /** Renders Markdown as HTML that is safe to insert into a page. */
  markdown(text: string): Promise<string>;
  /** Forgets every result that was cached without the option cache, and returns how many there were. */
  clearCache(): Promise<number>;
  /** Stops the engine and its runners. A later call starts them again. */
  close(): void;
}

export declare function start(options?: StartOptions): Promise<Loupe>;
