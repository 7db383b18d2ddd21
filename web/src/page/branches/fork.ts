import type { RunEvent } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { tell } from "../../document/alerts";
import { current } from "../../document/library";
import { isRunning } from "../state/run";

/** Keeps the session as it is, and opens a branch that is derived from its events. It returns whether it could. */
export async function fork(label: string, derive: (events: RunEvent[]) => Promise<RunEvent[]>): Promise<boolean> {
  const document = current.value;
  const origin = document.session.value;
  const events = await derive(origin.events.slice()).catch((error) => tell(`No fork was made: ${messageOf(error)}.`));
  // Meanwhile a second click may have made the branch, or a run may have begun.
  if (!events || current.value.session.value !== origin || isRunning.value) return false;
  const { title, source, revision, prompt = document.record.value.project.prompt ?? "" } = origin.record.value;
  if (!revision) void origin.save();
  const fork = { root: origin.root, at: events.length, label, created: Date.now() };
  await document.newSession({ title, source, prompt, fork }, events).save();
  return true;
}
