// A fork is a shorter log with one thing changed. Resuming it does the rest.
import type { RunEvent } from "loupe";

export type CallEdit = { result: string } | { arguments: string };

/** The log up to a moment. A call that has only begun there is left for the branch to make. */
export function cutAt(events: RunEvent[], end: number): RunEvent[] {
  const last = events[end - 1];
  if (last?.type === "ToolCallStarted") return events.slice(0, end - 1);
  // What a script did before its first run call is logged just after that run's start.
  if (last?.type === "RunStarted") while (["Output", "Recorded"].includes(events[end]?.type ?? "")) end++;
  return events.slice(0, end);
}

/** Whether the event's run was made by a tool's own code. Such a run is never resumed: its tool runs again. */
export function isInsideTool(events: RunEvent[], at: number): boolean {
  let runID = events[at]?.run_id;
  for (const event of events.slice(0, at).reverse()) {
    if (event.type !== "RunStarted" || event.run_id !== runID) continue;
    if (event.parent_call_id && !event.member) return true;
    runID = event.parent_run_id;
  }
  return false;
}

/**
 * The log up to the reply at replyAt, with one of its calls changed. The reply's
 * other calls keep their results, so that they do not run again. Pauses and
 * decisions are left out: an approval must not pass to other arguments.
 */
export function withCallEdited(events: RunEvent[], replyAt: number, callID: string, edit: CallEdit): RunEvent[] {
  const reply = events[replyAt];
  if (reply?.type !== "ModelRequestCompleted") throw new Error("a call can be edited only in a reply");
  const { run_id, parent_run_id, parent_call_id, time } = reply;
  const header = { run_id, parent_run_id, parent_call_id, time };
  const calls = reply.message.calls ?? [];
  const after = events.slice(replyAt + 1);
  const others = finishedCalls(
    after,
    run_id,
    calls.map(({ id }) => id).filter((id) => id !== callID),
  );
  const what = "result" in edit ? "result was" : "arguments were";
  const mark: RunEvent = { ...header, type: "Notice", call_id: callID, message: `The ${what} edited by hand.` };

  if ("arguments" in edit) {
    const edited = calls.map((call) => (call.id === callID ? { ...call, ...edit } : call));
    const changed = { ...reply, message: { ...reply.message, calls: edited }, raw: undefined };
    return [...events.slice(0, replyAt), changed, ...others, mark];
  }
  const kept = finishedCalls(
    after,
    run_id,
    calls.map(({ id }) => id),
  ).flatMap((event): RunEvent[] => {
    if (!("call_id" in event) || event.call_id !== callID) return [event];
    if (event.type === "ToolCallCompleted") return [mark, { ...event, ...edit, error: undefined, cached: false }];
    return [event.type === "RunContent" ? { ...event, text: edit.result } : event];
  });
  return [...events.slice(0, replyAt + 1), ...kept];
}

/** The events of those of a run's calls that completed, with the runs nested in them. */
function finishedCalls(events: RunEvent[], runID: string, callIDs: string[]): RunEvent[] {
  const finished = new Set<string | undefined>();
  for (const event of events) {
    if (event.type === "ToolCallCompleted" && callIDs.includes(event.call_id)) finished.add(event.call_id);
  }
  const nested = new Set<string | undefined>();
  return events.filter((event) => {
    if (event.run_id === runID) return "call_id" in event && finished.has(event.call_id);
    const inCall = event.parent_run_id === runID && finished.has(event.parent_call_id);
    if (inCall || nested.has(event.parent_run_id)) nested.add(event.run_id);
    return nested.has(event.run_id);
  });
}
