// Checks a stranger's project and its recorded run before the page shows them.

import type { Project, RunEvent } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { traceOf } from "../../trace/model";
import { MAX_PROJECT_BYTES, TOO_LARGE } from "./file";
import { check, checkProject } from "./schema";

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
    check(recording ?? [], "Recording", "recording");
    traceOf(recording?.slice() ?? []); // events of the right form may still be in an impossible order
    return { project, recording: recording?.length ? recording : undefined };
  } catch (error) {
    return { project, warning: `The recorded run cannot be shown, and is left out: ${messageOf(error)}.` };
  }
}
