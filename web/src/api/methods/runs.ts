import { type Client, withoutEvidence } from "../client";
import { messageOf } from "../engine/messages";
import type { Options } from "../options";
import type { CallResult, Decision, Edit, Project, RunEvent, SentRequest } from "../types.gen";

export interface RunMethods {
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
  /** The events of a branch, for resume: those before end, or those up to a reply with one of its calls edited. */
  fork(events: RunEvent[], change: { end: number } | Edit): Promise<RunEvent[]>;
}

function outermostRun(events: RunEvent[]): string | undefined {
  return Array.isArray(events) ? events.findLast((event) => !event?.parent_run_id)?.run_id : undefined;
}

/** @internal */
export const runMethods = (engine: Client): RunMethods => ({
  run: (project, options) => engine.stream("run", { project }, options),
  resume: (project, events, decisions, options) =>
    engine.stream("resume", { project, events: withoutEvidence(events), decisions }, options, outermostRun(events)),
  async call(project, name, args, options) {
    try {
      const text = typeof args === "string" ? args : JSON.stringify(args ?? {});
      return await engine.ask<CallResult>("call", { project, name, arguments: text }, options);
    } catch (error) {
      return { error: messageOf(error), events: [] };
    }
  },
  request: (events, options) => engine.ask("request", { events: withoutEvidence(events) }, options),
  async fork(events, change) {
    // A raw response stays here, and its position goes to the engine and back in its place.
    const light = events.map((event, i) => ("raw" in event ? { ...event, raw: String(i) } : event));
    const raws = events.map((event) => ("raw" in event ? event.raw : undefined));
    const branch = await engine.ask<RunEvent[]>("fork", { events: light, change });
    return branch.map((event) => ("raw" in event ? { ...event, raw: raws[Number(event.raw)] } : event));
  },
});
