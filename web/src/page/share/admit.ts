// Checks a stranger's project and its recorded run before the page shows them.
import type { Project, RunEvent } from "loupe";
import { messageOf } from "../../engine/messages";
import { anyObject, each, isObject, listOf, mapOf, must, number, object, type Shape, text, texts } from "../shape";
import { Trace } from "../trace/model";
import { MAX_PROJECT_BYTES, TOO_LARGE } from "./file";
import { projectShape } from "./project-shape";

const PROJECT_VERSION = 1;
const LOG_VERSION = 1;
/** The trace keeps a turn's calls in an array, by their index. */
const MOST_CALLS = 10_000;

const model = object({ id: text }, { url: text });
const usage = object(each("input output", number));
const changes = object({}, { set: anyObject, ...each("removed memories", texts) });
const call = each("call_id name", text);
const message = object({ text }, { calls: listOf(object(each("id name arguments", text))) });
const media = listOf(object({ kind: text }, each("name data", text)));
const index = must("a call's position", (i) => Number.isInteger(i) && Number(i) >= 0 && Number(i) < MOST_CALLS);
const version = must(`${LOG_VERSION}, the only version that this Loupe can show`, (given) => given === LOG_VERSION);

const anyEvent = object({ type: text, run_id: text, time: number }, each("parent_run_id parent_call_id", text));
const EVENTS: Record<string, Shape> = {
  RunStarted: object(
    { version, model, prompt: text },
    { agent: text, media, session_state: anyObject, memories: texts },
  ),
  RunContinued: object({}, { decisions: mapOf(anyObject), changes }),
  ModelRequestStarted: object({ turn: number }, { model, ...each("system tools_json", text) }),
  ...each("RunContent ReasoningContent Output Debug", object({ text })),
  ToolCallArguments: object({ index, name: text, text }),
  ModelRequestCompleted: object({ message, usage }, each("finish_reason raw", text)),
  ToolCallStarted: object({ ...call, arguments_json: text }),
  ToolCallCompleted: object(call, { ...each("result error", text), changes }),
  ...each("Notice RunError", object({ message: text }, { raw: text })),
  RunPaused: object({ pending: listOf(object({ ...call, kind: text }, { arguments_json: text, fields: texts })) }),
  RunCompleted: object({ content: text, usage }),
};

const recordingShape = listOf((event, path) => {
  anyEvent(event, path);
  const { type } = event as RunEvent;
  if (Object.hasOwn(EVENTS, type)) EVENTS[type]?.(event, path);
});

export interface Admitted {
  project: Project;
  recording?: RunEvent[];
  /** Why the recording was left out. */
  warning?: string;
}

/** Parts a project from its recording. An error's message completes "The project was not opened: …". */
export function admit(value: unknown): Admitted {
  if (!isObject(value) || typeof value.version !== "number" || value.version < 1) {
    throw new Error('a project is a JSON object with "version": 1');
  }
  if (value.version > PROJECT_VERSION) {
    throw new Error(`it has version ${value.version}, which is newer than this Loupe can open`);
  }
  if (JSON.stringify(value).length > MAX_PROJECT_BYTES) throw new Error(TOO_LARGE);
  projectShape(value, "");
  const { recording, ...project } = value as unknown as Project;
  try {
    recordingShape(recording ?? [], "recording");
    traceOf(recording ?? []); // events of the right form may still be in an impossible order
    return { project, recording: recording?.length ? recording : undefined };
  } catch (error) {
    return { project, warning: `The recorded run cannot be shown, and is left out: ${messageOf(error)}.` };
  }
}

export function traceOf(events: RunEvent[]): Trace {
  const trace = new Trace();
  for (const [i, event] of events.entries()) trace.add(event, i + 1);
  return trace;
}
