import { signal } from "@preact/signals";
import type { Project, RunEvent } from "loupe";
import { messageOf } from "../../engine/messages";
import { readSetting, writeSetting } from "../storage/settings";
import { originVerdicts } from "./access";
import { tell } from "./alerts";
import { openUnsaved } from "./project";
import { attachments, stop } from "./run";
import { newSession, openRecording, type Session, session } from "./session";

/** The session that came with the latest guest. */
export const recordedSession = signal<Session | undefined>(undefined);

/**
 * Opens a project from elsewhere beside the visitor's own, with its recorded run if it has one. Nothing is saved until
 * it is changed. It may be any JSON value: if it is no project, the visitor is told why and keeps what was open.
 */
export async function openGuest(guest: Project, { trusted }: { trusted: boolean }): Promise<void> {
  try {
    const { admit } = await import("../share/admit");
    const { project, recording, warning } = admit(guest);
    stop();
    await openUnsaved(project, !trusted);
    if (!trusted) {
      // These were meant for another project's tools.
      originVerdicts.value = {};
      attachments.value = [];
    }
    if (warning) tell(warning);
    showRecording(recording);
  } catch (error) {
    tell(`The project was not opened: ${messageOf(error)}.`);
  }
}

function showRecording(events: RunEvent[] | undefined): void {
  if (events) openRecording(events);
  else newSession();
  recordedSession.value = events && session.value;
  writeSetting("sessionStorage", "recording", events && { session: session.value.record.id, events });
}

/** A recording is in the database only once it has been continued. Until then the tab's own copy outlasts a reload. */
export function restoreRecording(): void {
  const kept = readSetting<{ session: string; events: RunEvent[] }>("sessionStorage", "recording");
  if (kept && kept.session === readSetting("sessionStorage", "session") && session.value.events.length === 0) {
    showRecording(kept.events);
  }
}
