import { test as base } from "./fixtures";

export { expect, textOf } from "./fixtures";

/** Python source as a template, with its backslashes left alone. */
export const py = String.raw;

export const test = base.extend({
  /** Makes a project whose prompt is the script's own. */
  script: ({ api }, use) =>
    use((code, agent, rest) =>
      api.project("", agent, { source: { language: "python", code }, prompt: undefined, ...rest }),
    ),
});

const ENDS = ["RunCompleted", "RunPaused", "RunError", "RunCancelled"];

/** The events that end the outermost run, of which a run or a resume must have exactly one, as its last. */
export const endsOf = (events) => events.filter((event) => !event.parent_run_id && ENDS.includes(event.type));

/** Decides on every call that the events end paused at. */
export const deciding = (events, decision) =>
  Object.fromEntries(events.at(-1).pending.map(({ call_id }) => [call_id, decision]));
