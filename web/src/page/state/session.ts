// The open document's conversation, and the notes that it keeps about its user.
import { computed, effect, signal } from "@preact/signals";
import type { Document } from "../../document/document";
import { current } from "../../document/library";
import { traceOf } from "../../trace/model";
import { project } from "./project";

export const session = computed(() => current.value.session.value);
export const trace = computed(() => traceOf(session.value.events));

/** Whether the session is a branch that was cut in the middle of a run, and has not gone on yet. */
export function standsAtFork(): boolean {
  const { record, events } = session.value;
  return record.value.fork?.at === events.length && events.length > 0 && !trace.value.latest?.ending;
}

/** The moment of the session to which the trace is wound back, if it is. */
export const rewoundTo = signal<number | undefined>(undefined);

effect(() => {
  void session.value;
  rewoundTo.value = undefined;
});

/** Winds the trace to a moment. The last one is the present. */
export function windTo(moment: number): void {
  rewoundTo.value = moment < trace.value.moments.length - 1 ? Math.max(0, moment) : undefined;
}

/** The trace as it stood at that moment. */
export const shownTrace = computed(() => {
  const moment = trace.value.moments[rewoundTo.value ?? -1];
  return moment ? traceOf(session.value.events.slice(0, moment.end)) : trace.value;
});

export const memories = computed(() => current.value.memories.all.get(project.value.user_id ?? "") ?? []);

/** Applies the difference between two lists rather than storing the new one, so that notes added meanwhile stay. */
export function changeMemories({ memories }: Document, user: string, before: string[], after: string[]): void {
  const notes = memories.all.get(user) ?? [];
  const kept = after.filter((note) => notes.includes(note) || !before.includes(note));
  void memories.set(user, [...new Set([...kept, ...notes.filter((note) => !before.includes(note))])]);
}
