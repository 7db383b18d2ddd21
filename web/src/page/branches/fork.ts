import type { RunEvent } from "loupe";
import { Session, session, showSession } from "../state/session";
import { newID } from "../storage/database";

/** Keeps the session as it is, and opens a branch of it that holds these events. */
export async function fork(events: RunEvent[], label: string): Promise<void> {
  const origin = session.value;
  if (!origin.record.revision) await origin.save();
  const { id, title, source } = origin.record;
  const root = origin.record.fork?.root ?? id;
  const record = { id: newID(), revision: "", updated: 0, title, source };
  const branch = new Session({ ...record, fork: { root, at: events.length, label, created: Date.now() } }, events);
  showSession(branch);
  await branch.save();
}
