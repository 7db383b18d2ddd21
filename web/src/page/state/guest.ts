import type { Project } from "loupe";
import { openProject, replaceProject } from "./project";
import { newSession, openRecording } from "./session";

/** Opens a project from elsewhere beside the visitor's own, with its recorded run if it has one. */
export async function openGuest({ recording, ...project }: Project, _: { trusted: boolean }): Promise<void> {
  await openProject();
  replaceProject(project);
  if (recording) openRecording(recording);
  else newSession();
}
