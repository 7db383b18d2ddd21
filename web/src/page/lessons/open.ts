import type { Lesson } from "loupe";
import { messageOf } from "../../engine/messages";
import { tell } from "../state/alerts";
import { mayRun } from "../state/consent";
import { openGuest } from "../state/guest";
import {
  language,
  openProject,
  patched,
  project,
  projectID,
  replaceProject,
  savedProjects,
  switchLanguage,
} from "../state/project";
import { isRunning } from "../state/run";
import { newSession } from "../state/session";
import { view } from "../state/view";
import type { StoredProject } from "../storage/database";
import { LANGUAGES, type LessonProject } from "./format";
import { fetchLesson, isSiteLesson } from "./library";
import { unstarted } from "./progress";

/**
 * Opens a lesson where the student left it, or else anew, and returns whether it could. A new one keeps the language
 * in use unless it is given another.
 */
export async function openLesson(from: string, wanted?: string): Promise<boolean> {
  const address = /^https?%3A/i.test(from) ? (new URLSearchParams(`at=${from}`).get("at") ?? from) : from;
  try {
    if (wanted !== undefined && !LANGUAGES.includes(wanted))
      throw new Error(`the language must be ${LANGUAGES.join(" or ")}, not “${wanted}”`);
    const given = await fetchLesson(address);
    if (isRunning.value) throw new Error("a run is under way. Stop it first");
    const fresh = begun(given, address, wanted ?? language.value);
    const saved = savedProjects.value.find(({ project }) => isCopy(project.lesson, fresh.lesson));
    if (!saved) await openGuest(fresh, { trusted: isSiteLesson(address) });
    else if (saved.id !== projectID.value) await turnTo(saved);
    if (wanted && given.lesson.sources?.[wanted] !== undefined) switchLanguage(wanted);
    view.value = "playground";
    return true;
  } catch (error) {
    tell(`The lesson “${address}” cannot be opened: ${messageOf(error)}.`);
    return false;
  }
}

function begun(given: LessonProject, from: string, language: string): LessonProject {
  // A model that was chosen during a lesson stays for the site's next.
  const keepsModel = project.value.lesson && mayRun.value && isSiteLesson(from);
  return patched(given, {
    model: given.model ?? (keepsModel ? project.value.model : undefined),
    source: sourceIn(language, given),
    lesson: { ...given.lesson, progress: unstarted(given, from) },
  });
}

function sourceIn(language: string, { source, lesson }: LessonProject) {
  const code = lesson.sources?.[language];
  return code === undefined ? source : { language, code };
}

/** A lesson that its author has changed since is another lesson, and starts afresh. */
function isCopy(saved: Lesson | undefined, fresh: Lesson): boolean {
  const asGiven = ({ progress, ...lesson }: Lesson) => JSON.stringify([lesson, progress?.from, progress?.start]);
  return Boolean(saved) && asGiven(saved as Lesson) === asGiven(fresh);
}

/** Returns to the lesson as it was given, in the language and on the model now in use. */
export function resetLesson(): void {
  const { lesson, model } = project.value;
  if (!lesson?.progress) return;
  const { from, start } = lesson.progress;
  const given = { ...start, lesson: { ...lesson, progress: { from, start } } };
  newSession();
  replaceProject(patched<LessonProject>(given, { model, source: sourceIn(language.value, given) }), {});
}

/** Returns to the visitor's own work. The lesson stays saved. */
export function closeLesson(): Promise<void> {
  return turnTo(savedProjects.value.find(({ id, project }) => !project.lesson && id !== projectID.value));
}

/** The session goes first, so that its runs are never judged by another lesson's checks. */
function turnTo(stored: StoredProject | undefined): Promise<void> {
  newSession();
  return openProject(stored);
}
