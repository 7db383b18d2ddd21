// Checks a stranger's project and its recorded run before the page shows them.

import type { Project, RunEvent } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { traceOf } from "../../trace/model";
import { anyObject, each, listOf, mapOf, must, number, object, type Shape, text, texts } from "../shape";
import { MAX_PROJECT_BYTES, TOO_LARGE } from "./file";
import { checkProject } from "./project-shape";

const LOG_VERSION = 1;
/** The trace keeps a turn's calls in an array, by their index. */
const MOST_CALLS = 10_000;

const model = object({ id: text }, { url: text });
const usage = object(each("input output", number));
const changes = object({}, { set: anyObject, exact: mapOf(text), ...each("removed memories", texts) });
const call = each("call_id name", text);
const message = object({ text }, { calls: listOf(object(each("id name arguments", text))) });
const media = listOf(object({ kind: text }, each("name data", text)));
const index = must("a call's position", (i) => Number.isInteger(i) && Number(i) >= 0 && Number(i) < MOST_CALLS);
const version = must(`${LOG_VERSION}, the only version that this Loupe can show`, (given) => given === LOG_VERSION);

const anyEvent = object({ type: text, run_id: text, time: number }, each("parent_run_id parent_call_id", text));
const EVENTS: Record<string, Shape> = {
  RunStarted: object(
    { version, model, prompt: text },
    { agent: text, media, session_state: anyObject, exact: mapOf(text), memories: texts },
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
  Recorded: object({ step: text }, each("request answer", text)),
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
  checkProject(value);
  if (JSON.stringify(value).length > MAX_PROJECT_BYTES) throw new Error(TOO_LARGE);
  const { recording, ...project } = value;
  try {
    recordingShape(recording ?? [], "recording");
    traceOf(recording?.slice() ?? []); // events of the right form may still be in an impossible order
    return { project, recording: recording?.length ? recording : undefined };
  } catch (error) {
    return { project, warning: `The recorded run cannot be shown, and is left out: ${messageOf(error)}.` };
  }
}
