import { computed, effect, signal } from "@preact/signals";
import { Trace } from "../trace/model";
import { session } from "./session";

/** The moment of the session to which the trace is wound back, if it is. */
export const rewoundTo = signal<number | undefined>(undefined);

effect(() => {
  void session.value;
  rewoundTo.value = undefined;
});

/** The trace as it stood at that moment. */
export const shownTrace = computed(() => {
  const { trace, events } = session.value;
  const moment = trace.moments[rewoundTo.value ?? -1];
  if (!moment) return trace;
  const earlier = new Trace();
  for (const [i, event] of events.slice(0, moment.end).entries()) earlier.add(event, i + 1);
  return earlier;
});
