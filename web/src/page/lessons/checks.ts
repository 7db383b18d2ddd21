// Judges an exercise by a run's trace. Patterns are plain text, so a stranger's lesson cannot hang the page.
import type { Exercise, ExerciseCheck, Pending } from "loupe";
import { isObject } from "../../document/values";
import type { Run, Trace } from "../../trace/model";

const PAUSE_KINDS: Pending["kind"][] = [
  "confirmation",
  "user_input",
  "external_execution",
  "interrupted",
  "stdin",
  "step",
];

/** What a field holds. A path can lead into `json`, and a list gives the only texts that there can be. */
export type Field = "text" | "json" | "number" | "boolean" | string[];

/** What a check can count, and the fields of each. */
export const SUBJECTS = {
  tools: { name: "text", description: "text", parameters: "json", member: "text" },
  requests: { turn: "number", system: "text", tool_choice: "json", member: "text" },
  calls: {
    name: "text",
    arguments: "json",
    result: "json",
    error: "json",
    cached: "boolean",
    ran: "boolean",
    turn: "number",
    member: "text",
  },
  pauses: { name: "text", arguments: "json", kind: PAUSE_KINDS },
  prints: { text: "json" },
  runs: { prompt: "text", user_id: "text", answer: "json", member: "text" },
  code: { text: "text" },
} satisfies Record<string, Record<string, Field>>;

/** What happened in a completed run, its nested runs included, and the lines of the source that it ran. */
export type Facts = Record<keyof typeof SUBJECTS, object[]>;

/** The facts of each outermost run that completed. A log does not hold the source, so codeOf gives it. */
export function completedRuns({ runs }: Trace, codeOf: (run: Run) => string): Facts[] {
  return runs.filter(({ ending }) => ending?.type === "RunCompleted").map((run) => factsOf(run, codeOf(run)));
}

const COMMENT = /^\s*(#|\/\/(?!loupe:))/;

const withNested = (run: Run): Run[] => [run, ...run.nested.flatMap(withNested)];
const memberOf = ({ start }: Run) => (start?.member ? start.agent : undefined);

function factsOf(outermost: Run, code: string): Facts {
  const runs = withNested(outermost);
  const turns = runs.flatMap((run) => run.turns.map((turn) => ({ ...turn, member: memberOf(run) })));
  const tools = turns.flatMap(({ sent, member }) =>
    ([parsed(sent.tools_json) ?? []].flat() as { name?: string }[]).map((tool) => ({ ...tool, member })),
  );
  return {
    // A tool that is listed again, and a member's pause that its leader passes on, count once.
    tools: [...new Map(tools.map((tool) => [`${tool.member}/${tool.name}`, tool])).values()],
    pauses: [...new Map(runs.flatMap(({ pauses }) => [...pauses])).values()],
    requests: turns.map(({ number: turn, sent: { system, settings }, member }) => {
      return { turn, system, tool_choice: settings?.tool_choice, member };
    }),
    calls: turns.flatMap(({ number: turn, reply, calls, member }) =>
      (reply ? calls : []).map(({ name, written, started, outcome }) => {
        const { result, error, cached = false } = outcome ?? {};
        return { name, arguments: written, result, error, cached, ran: Boolean(started) && !cached, turn, member };
      }),
    ),
    code: code
      .split("\n")
      .filter((line) => !COMMENT.test(line))
      .map((text) => ({ text })),
    prints: runs.flatMap(({ printed }) => printed),
    runs: runs.map((run) => {
      const answer = run.ending?.type === "RunCompleted" ? run.ending.content : undefined;
      return { prompt: run.start?.prompt, user_id: run.start?.user_id, answer, member: memberOf(run) };
    }),
  };
}

/** Text that holds JSON is read as that, so a path can lead into a result. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function valueAt(fact: object, path: string): unknown {
  return path.split(".").reduce<unknown>((value, key) => {
    const inside = parsed(value);
    return inside && typeof inside === "object" && Object.hasOwn(inside, key) ? Reflect.get(inside, key) : undefined;
  }, fact);
}

export function matches(value: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) return wanted.some((choice) => matches(value, choice));
  if (isObject(wanted) && "not" in wanted) return !matches(value, wanted.not);
  if (isObject(wanted)) return value !== undefined && textOf(value).trim() === textOf(wanted.is).trim();
  if (typeof wanted !== "string") return (parsed(value) ?? null) === wanted;
  return value !== undefined && value !== "" && textOf(value).includes(wanted.toLowerCase());
}

const textOf = (value: unknown) => (typeof value === "string" ? value : (JSON.stringify(value) ?? "")).toLowerCase();

/** The fewest and the most things that a check allows. */
export function boundsOf({ at_least, at_most }: ExerciseCheck): { least: number; most: number } {
  return { least: at_least ?? (at_most === undefined ? 1 : 0), most: at_most ?? Infinity };
}

export function meets(run: Facts, check: ExerciseCheck): boolean {
  const found = run[check.count as keyof Facts].filter((fact) =>
    Object.entries(check.where ?? {}).every(([path, wanted]) => matches(valueAt(fact, path), wanted)),
  ).length;
  const { least, most } = boundsOf(check);
  return found >= least && found <= most;
}

export function passes(run: Facts, { checks }: Exercise): boolean {
  return checks.every((check) => meets(run, check));
}
