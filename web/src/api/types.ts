import type { Diagnosis } from "./diagnose";
import type { Options, StartOptions } from "./options";
import type {
  Advice,
  Agent,
  CallResult,
  Catalog,
  Decision,
  Description,
  Diagnostic,
  GoProgram,
  Imported,
  Project,
  RunEvent,
  SentRequest,
} from "./types.gen";

export type { Diagnosis } from "./diagnose";
export type * from "./options";
export type * from "./types.gen";

/** Loupe's engine. Bad input to describe, check, run, resume and call gives a diagnostic or an error value, never a throw. */
export interface Loupe {
  /** The tools that a model would be sent, and what is wrong with the project. Go source is read, not compiled. */
  describe(project: Project, options?: Options): Promise<Description>;
  /** The compiler's errors for Go source. This loads the Go runner, but runs none of the code. */
  check(project: Project, options?: Options): Promise<Diagnostic[]>;
  /** What would make a model choose or fill the project's tools badly, and what each costs. */
  lint(project: Project, options?: Options): Promise<Advice>;
  /** Reads the tools of an OpenAI or Anthropic request, a curl command or an MCP list. Any key is dropped. */
  importTools(text: string): Promise<Imported>;
  /** The files of a program on core/ that does what a Go project does. */
  exportGo(project: Project, options?: Options): Promise<GoProgram>;
  /** Runs the prompt only as far as the model's first reply, so that no tool runs. */
  choose(project: Project, options?: Options): AsyncGenerator<RunEvent, void>;
  /** Runs the project's prompt. The last event is RunCompleted, RunPaused, RunError or RunCancelled. */
  run(project: Project, options?: Options): AsyncGenerator<RunEvent, void>;
  /** Continues a run from wherever its events end, and yields only the new ones. Give it the run's history again. */
  resume(
    project: Project,
    events: RunEvent[],
    decisions?: Record<string, Decision>,
    options?: Options,
  ): AsyncGenerator<RunEvent, void>;
  /** Calls one tool by hand. Arguments given as JSON text keep their large integers. */
  call(project: Project, name: string, args?: object | string, options?: Options): Promise<CallResult>;
  /** Rebuilds the last request that the events show, exactly as it was sent. */
  request(events: RunEvent[], options?: Options): Promise<SentRequest>;
  /** The ids of the models at the project's endpoint. */
  models(project: Project, options?: Options): Promise<string[]>;
  /** Tests the project's endpoint with one small request, and says what stands in the way. It never throws. */
  diagnose(project: Project, options?: Options): Promise<Diagnosis>;
  /** The built-in toolkits, with their options and what each needs. */
  catalog(): Promise<Catalog>;
  /** Reads PraisonAI's agents.yaml as the agent and the prompt of a project. */
  readAgents(file: string | Uint8Array): Promise<AgentsFile>;
  /** Whether the site is served with a relay. */
  hasRelay(): Promise<boolean>;
  /** Renders Markdown as HTML that is safe to insert into a page. */
  markdown(text: string): Promise<string>;
  /** Forgets every result that was cached without the option cache, and returns how many there were. */
  clearCache(): Promise<number>;
  /** Stops the engine and its runners. A later call starts them again. */
  close(): void;
}

/** With an error among the diagnostics, there is no agent. */
export interface AgentsFile {
  agent?: Agent;
  prompt?: string;
  diagnostics: Diagnostic[];
}

export declare function start(options?: StartOptions): Promise<Loupe>;
