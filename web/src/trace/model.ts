// The trace is the log, folded into runs, turns and calls one event at a time.
import { signal } from "@preact/signals";
import type {
  Changes,
  Debug,
  ModelInfo,
  ModelRequestCompleted,
  ModelRequestStarted,
  Notice,
  Output,
  Pending,
  Recorded,
  RunCancelled,
  RunCompleted,
  RunError,
  RunEvent,
  RunPaused,
  RunStarted,
  ToolCallCompleted,
  ToolCallStarted,
} from "loupe";
import { type Moment, type Position, positionAfter, presentAfter } from "./moments";

const touched = new Set<Part>();

/** A part of the trace. A component that calls watch is redrawn, at most once a frame, when the part changes. */
class Part {
  readonly #revision = signal(0);

  watch(): void {
    void this.#revision.value;
  }

  touch(): void {
    if (touched.size === 0) globalThis.requestAnimationFrame?.(Part.#redraw); // outside a page nothing is drawn
    touched.add(this);
  }

  static #redraw(): void {
    for (const part of touched) part.#revision.value++;
    touched.clear();
  }
}

export type Ending = RunCompleted | RunPaused | RunError | RunCancelled;

/** What happened between the steps. A run's earlier failures and stops stay as remarks once it continues. */
export type Remark = Notice | Output | Debug | Recorded | RunError | RunCancelled;

/** A session's state, each value as JSON so that no integer is rounded. */
export type State = Record<string, string>;

export function stateOf(values: Record<string, unknown> = {}, exact: Record<string, string> = {}): State {
  const textOf = (key: string) => (Object.hasOwn(exact, key) ? String(exact[key]) : JSON.stringify(values[key]));
  return Object.fromEntries(Object.keys(values).map((key) => [key, textOf(key)]));
}

export const stateAsJSON = (state: State) =>
  `{${Object.entries(state).map(([key, json]) => `${JSON.stringify(key)}:${json}`)}}`;

/** Whether an event is the record of an HTTP request that a script made itself. */
export const isFetchRecord = (event: RunEvent) => event.type === "Recorded" && event.step.startsWith("fetch");

export class Call {
  id = "";
  /** The arguments as the model wrote them, so far. */
  written = "";
  started?: ToolCallStarted;
  outcome?: ToolCallCompleted;
  /** The session just before the outcome changed it. */
  before?: { state: State; memories: string[] };
  readonly items: (Remark | Run)[] = [];

  constructor(public name: string) {}
}

export class Turn extends Part {
  text = "";
  reasoning = "";
  calls: Call[] = [];
  readonly remarks: Remark[] = [];
  reply?: ModelRequestCompleted;
  /** The position of the reply in the log. */
  replyAt = 0;
  failure?: RunError;
  /** What its request holds beside the messages. */
  sent: Pick<ModelRequestStarted, "system" | "tools_json" | "settings"> = {};

  constructor(
    readonly number: number,
    public startedAt: number,
    public model: ModelInfo | undefined,
    /** How many events of the log it takes to rebuild the request as it was finally sent. */
    public requestEnd: number,
    /** The turn whose request this one's builds on. */
    readonly previous: Turn | undefined,
  ) {
    super();
  }

  /** Whether nothing at all has come back, not even a reason to retry. */
  get isUnanswered(): boolean {
    const retried = this.remarks.some(({ type }) => type === "Notice");
    return !this.reply && !this.failure && !this.text && !this.reasoning && this.calls.length === 0 && !retried;
  }
}

export class Run extends Part {
  start?: RunStarted;
  /** The position of the start in the log. */
  startAt = 0;
  /** The run before this one in the conversation. */
  follows?: Run;
  readonly items: (Turn | Remark | Run)[] = [];
  /** The runs nested in it, wherever they are shown. */
  readonly nested: Run[] = [];
  readonly turns: Turn[] = [];
  readonly printed: Output[] = [];
  /** Each call at which it has paused, by id. */
  readonly pauses = new Map<string, Pending>();
  ending?: Ending;
  model?: ModelInfo;
  state: State = {};
  memories: string[] = [];

  get turn(): Turn | undefined {
    return this.turns.at(-1);
  }

  add(event: RunEvent, logLength: number): void {
    const { turn } = this;
    const call = "call_id" in event ? turn?.calls.find(({ id }) => id === event.call_id) : undefined;
    switch (event.type) {
      case "RunStarted":
        this.start = event;
        this.startAt = logLength - 1;
        this.model = event.model;
        this.state = stateOf(event.session_state, event.exact);
        this.memories = event.memories ?? [];
        break;
      case "RunContinued":
        this.#end(undefined);
        this.#apply(event.changes);
        break;
      case "ModelRequestStarted":
        this.#request(event, logLength);
        break;
      case "ToolCallStarted":
        if (call) call.started = event;
        break;
      case "ToolCallCompleted":
        if (call) Object.assign(call, { outcome: event, before: { state: this.state, memories: this.memories } });
        this.#apply(event.changes);
        break;
      case "Notice":
      case "Output":
      case "Debug":
        if (event.type === "Output") this.printed.push(event);
        if (turn && event.type === "Notice" && event.changed) turn.requestEnd = logLength;
        addRemark(call?.items ?? (turn && !turn.reply && !this.ending ? turn.remarks : this.items), event);
        break;
      case "Recorded":
        if (isFetchRecord(event) && event.answer) this.items.push(event);
        break;
      case "RunError":
      case "RunCancelled":
      case "RunPaused":
      case "RunCompleted":
        if (turn && event.type === "RunError" && event.model_failed) turn.failure = event;
        if (event.type === "RunPaused") for (const call of event.pending) this.pauses.set(call.call_id, call);
        this.#end(event);
        break;
      default:
        if (turn) addToReply(turn, event, logLength);
        turn?.touch();
        return;
    }
    turn?.touch();
    this.touch();
  }

  /** The event holds only what differs from the run's last request. */
  #request(event: ModelRequestStarted, logLength: number): void {
    const { turn } = this;
    const sent = { ...turn?.sent, ...event };
    this.model = event.model ?? this.model;
    if (turn?.number === event.turn && turn.isUnanswered) {
      // It was composed before a step or a stop, and is only now sent.
      Object.assign(turn, { startedAt: event.time, model: this.model, requestEnd: logLength, sent });
    } else {
      const previous = turn?.number === event.turn ? turn.previous : (turn ?? this.follows?.turn);
      const next = Object.assign(new Turn(event.turn, event.time, this.model, logLength, previous), { sent });
      this.turns.push(next);
      this.items.push(next);
    }
  }

  #end(ending: Ending | undefined): void {
    if (this.ending?.type === "RunError" || this.ending?.type === "RunCancelled") this.items.push(this.ending);
    // A resume that could not begin leaves the pause standing.
    if (this.ending?.type === "RunPaused" && (ending?.type === "RunError" || ending?.type === "RunCancelled")) {
      this.items.push(ending);
    } else {
      this.ending = ending;
    }
  }

  #apply(changes: Changes | undefined): void {
    const entries = Object.entries({ ...this.state, ...stateOf(changes?.set, changes?.exact) });
    this.state = Object.fromEntries(entries.filter(([key]) => !changes?.removed?.includes(key)));
    this.memories = changes?.memories ?? this.memories;
  }
}

function addToReply(turn: Turn, event: RunEvent, logLength: number): void {
  switch (event.type) {
    case "RunContent":
      if (!event.call_id) turn.text += event.text;
      break;
    case "ReasoningContent":
      turn.reasoning += event.text;
      break;
    case "ToolCallArguments": {
      const call = turn.calls[event.index] ?? new Call(event.name);
      turn.calls[event.index] = Object.assign(call, { name: event.name, written: call.written + event.text });
      break;
    }
    case "ModelRequestCompleted":
      turn.reply = event;
      turn.replyAt = logLength - 1;
      turn.text = event.message.text;
      turn.calls = (event.message.calls ?? []).map(({ id, name, arguments: written }) =>
        Object.assign(new Call(name), { id, written }),
      );
  }
}

/** Printed text joins the printed text before it. */
function addRemark(items: (Turn | Remark | Run)[], remark: Remark): void {
  const last = items.at(-1);
  if (remark.type === "Output" && last && "type" in last && last.type === "Output") {
    items[items.length - 1] = { ...last, text: last.text + remark.text };
  } else {
    items.push(remark);
  }
}

export class Trace extends Part {
  /** The outermost runs. */
  readonly runs: Run[] = [];
  readonly moments: Moment[] = [];
  present?: Position;
  /** How many events it has taken in. */
  length = 0;
  readonly #byID = new Map<string, Run>();

  runOf(id: string): Run | undefined {
    return this.#byID.get(id);
  }

  /** The last run that really began, whose session the next one takes up. */
  get latest(): Run | undefined {
    return this.runs.findLast((run) => run.start);
  }

  /** The step that the latest run is paused at. */
  get nextStep(): Pending | undefined {
    const ending = this.latest?.ending;
    return ending?.type === "RunPaused" ? ending.pending.find(({ kind }) => kind === "step") : undefined;
  }

  add(event: RunEvent): void {
    const logLength = ++this.length;
    const run = this.#byID.get(event.run_id) ?? this.#open(event);
    const { turn } = run;
    if (event.type === "RunStarted") run.follows = this.#byID.get(event.previous_run_id ?? "");
    run.add(event, logLength);

    const position = positionAfter(event);
    const repeated = event.type === "ModelRequestStarted" && run.turn === turn;
    if (position && !repeated) this.moments.push({ ...position, end: logLength });
    const present = presentAfter(event) ?? this.present;
    if (present !== this.present || !("text" in event)) this.touch();
    this.present = present;
  }

  #open({ run_id, parent_run_id, parent_call_id }: RunEvent): Run {
    const run = new Run();
    this.#byID.set(run_id, run);
    const parent = this.#byID.get(parent_run_id ?? "");
    const call = parent?.turn?.calls.find(({ id }) => id === parent_call_id);
    (call?.items ?? parent?.items ?? this.runs).push(run);
    parent?.nested.push(run);
    parent?.touch();
    parent?.turn?.touch();
    return run;
  }
}

const traces = new WeakMap<RunEvent[], Trace>();

/** The trace of a log, brought up to date with any events that have been appended since it was last asked for. */
export function traceOf(events: RunEvent[]): Trace {
  const trace = traces.get(events) ?? new Trace();
  traces.set(events, trace);
  for (const event of events.slice(trace.length)) trace.add(event);
  return trace;
}
