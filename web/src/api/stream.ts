import { messageOf } from "./engine/messages";
import type { RunEvent } from "./types.gen";

type Start = (signal: AbortSignal, onEvents: (events: RunEvent[], taken?: () => void) => void) => Promise<unknown>;

/**
 * Yields the events of a run. Whatever goes wrong, the last event ends the
 * outermost run; leaving the loop early cancels it. A tool begins only when the
 * reader comes back for the event after its ToolCallStarted.
 */
export async function* streamRun(
  start: Start,
  signal: AbortSignal | undefined,
  resumed: string | undefined,
): AsyncGenerator<RunEvent, void> {
  const aborter = new AbortController();
  const abort = () => aborter.abort();
  let runID = resumed;
  const arrived: [events: RunEvent[], taken?: () => void][] = [];
  let over = false;
  let wake = () => {};

  const receive = (events: RunEvent[], taken?: () => void) => {
    runID ??= events[0]?.run_id;
    arrived.push([events, taken]);
    wake();
  };
  const fail = (error: unknown) => {
    const header = { run_id: runID ?? `run_${Math.random().toString(36).slice(2)}`, time: Date.now() };
    receive([
      aborter.signal.aborted
        ? { type: "RunCancelled", ...header }
        : { type: "RunError", ...header, message: messageOf(error) },
    ]);
  };
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  void start(aborter.signal, receive)
    .catch(fail)
    .finally(() => {
      over = true;
      wake();
    });

  try {
    while (!over || arrived.length > 0) {
      if (arrived.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      const [events = [], taken] = arrived.shift() ?? [];
      for (const event of events) yield event;
      taken?.();
    }
  } finally {
    signal?.removeEventListener("abort", abort);
    abort();
  }
}
