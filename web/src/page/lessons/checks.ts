// Judges an exercise by a run's trace. Patterns are plain text, so a stranger's lesson cannot hang the page.
import type { Exercise, ExerciseCheck } from "loupe";
import type { Run, Trace } from "../../trace/model";

/** What a check can count, and the fields of each. */
export const SUBJECTS = {
  tools: ["name", "description", "parameters", "member"],
  requests: ["turn", "system", "tool_choice", "member"],
  calls: ["name", "arguments", "result", "error", "cached", "ran", "turn", "member"],
  pauses: ["name", "arguments", "kind"],
  prints: ["text"],
  runs: ["prompt", "user_id", "answer", "member"],
};

/** What happened in a completed run, its nested runs included. */
export type Facts = Record<keyof typeof SUBJECTS, object[]>;

/** The facts of each outermost run that completed. */
export function completedRuns({ runs }: Trace): Facts[] {
  return runs.filter(({ ending }) => ending?.type === "RunCompleted").map(factsOf);
}

const withNested = (run: Run): Run[] => [run, ...run.nested.flatMap(withNested)];
const memberOf = ({ start }: Run) => (start?.member ? start.agent : undefined);

function factsOf(outermost: Run): Facts {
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

function matches(value: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) return wanted.some((choice) => matches(value, choice));
  if (typeof wanted !== "string") return (parsed(value) ?? null) === wanted;
  if (value === undefined || value === "") return false;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.toLowerCase().includes(wanted.toLowerCase());
}

export function meets(run: Facts, { count, where = {}, at_least, at_most }: ExerciseCheck): boolean {
  const found = run[count as keyof Facts].filter((fact) =>
    Object.entries(where).every(([path, wanted]) => matches(valueAt(fact, path), wanted)),
  ).length;
  return found >= (at_least ?? (at_most === undefined ? 1 : 0)) && found <= (at_most ?? found);
}

export function passes(run: Facts, { checks }: Exercise): boolean {
  return checks.every((check) => meets(run, check));
}
