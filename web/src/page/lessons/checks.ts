// Judges an exercise by a run's events. Patterns are plain text, so a stranger's lesson cannot hang the page.
import type { Exercise, ExerciseCheck, RunEvent } from "loupe";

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
export function completedRuns(events: RunEvent[]): Facts[] {
  const completed: Facts[] = [];
  let start = 0;
  for (const [i, event] of events.entries()) {
    if (event.parent_run_id) continue;
    if (event.type === "RunStarted") start = i;
    if (event.type === "RunCompleted") completed.push(factsOf(events.slice(start, i + 1)));
  }
  return completed;
}

/** What the log has said so far of one run. */
interface RunSoFar {
  run: { prompt: string; user_id?: string; member?: string; answer?: string };
  request: { turn?: number; system?: string; tool_choice?: string };
  calls: Map<string, object>;
}

function factsOf(events: RunEvent[]): Facts {
  const facts: Facts = { tools: [], requests: [], calls: [], pauses: [], prints: [], runs: [] };
  const runs = new Map<string, RunSoFar>();
  // A call that waits through several pauses, and a tool that is listed again, count once.
  const pauses = new Map<string, object>();
  const tools = new Map<string, object>();
  for (const event of events) {
    if (event.type === "RunStarted") {
      const run = { prompt: event.prompt, user_id: event.user_id, member: event.member ? event.agent : undefined };
      runs.set(event.run_id, { run, request: {}, calls: new Map() });
      facts.runs.push(run);
    }
    const soFar = runs.get(event.run_id);
    if (!soFar) continue;
    const { run, request, calls } = soFar;
    const { member } = run;
    switch (event.type) {
      case "ModelRequestStarted": // it holds only what changed
        request.turn = event.turn;
        request.system = event.system ?? request.system;
        if (event.settings) request.tool_choice = event.settings.tool_choice;
        facts.requests.push({ ...request, member });
        for (const tool of [parsed(event.tools_json) ?? []].flat() as { name: string }[])
          tools.set(`${member}/${tool.name}`, { ...tool, member });
        break;
      case "ModelRequestCompleted":
        for (const { id, name, arguments: written } of event.message.calls ?? []) {
          const call = { name, arguments: written, turn: request.turn, member, ran: false, cached: false };
          calls.set(id, call);
          facts.calls.push(call);
        }
        break;
      case "ToolCallStarted":
        Object.assign(calls.get(event.call_id) ?? {}, { ran: true });
        break;
      case "ToolCallCompleted": {
        const { result, error, cached } = event;
        Object.assign(calls.get(event.call_id) ?? {}, { result, error, cached }, cached && { ran: false });
        break;
      }
      case "RunPaused":
        for (const pending of event.pending) pauses.set(pending.call_id, pending);
        break;
      case "Output":
        facts.prints.push(event);
        break;
      case "RunCompleted":
        run.answer = event.content;
    }
  }
  return { ...facts, tools: [...tools.values()], pauses: [...pauses.values()] };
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
