import type { RunEvent } from "loupe";
import { current } from "../../document/library";

/** Keeps the session as it is, and opens a branch of it that holds these events. */
export async function fork(events: RunEvent[], label: string): Promise<void> {
  const document = current.value;
  const origin = document.session.value;
  const { title, source, revision } = origin.record.value;
  if (!revision) void origin.save();
  const fork = { root: origin.root, at: events.length, label, created: Date.now() };
  await document.newSession({ title, source, fork }, events).save();
}
