import type { Lesson, Project } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { tell } from "../../document/alerts";
import type { Document } from "../../document/document";
import { current, documents, newDocument, openDocument, show } from "../../document/library";
import { readSetting, writeSetting } from "../../document/settings";
import { patched } from "../../document/values";
import { isLocal } from "../local/model";
import { openGuest } from "../share/guest";
import { changeProject, language, mayRun, project, switchLanguage } from "../state/project";
import { isRunning } from "../state/run";
import { view } from "../state/view";
import { faultOf, LANGUAGE_NAMES, type LessonProject } from "./format";
import { fetchLesson, isSiteLesson } from "./library";
import { carriedOver, ownCopy, unstarted } from "./progress";

/**
 * Opens a lesson where the student left it, or else anew, and returns whether it could. A new one keeps the language
 * in use unless it is given another.
 */
export async function openLesson(from: string, wanted?: string): Promise<boolean> {
  const address = /^https?%3A/i.test(from) ? (new URLSearchParams(`at=${from}`).get("at") ?? from) : from;
  try {
    if (wanted !== undefined && !LANGUAGE_NAMES.includes(wanted))
      throw new Error(`the language must be one of ${LANGUAGE_NAMES.join(", ")}, not “${wanted}”`);
    const given = await fetchLesson(address);
    if (isRunning.value) throw new Error("a run is under way. Stop it first");
    const choice = given.model ? undefined : chosenModel();
    const fresh = patched(begun(given, address, wanted ?? language.value), choice ?? {});
    const saved = ownCopy(address);
    if (!project.value.lesson) noteWayBack();
    if (saved) await openDocument(saved.id);
    else await openGuest(fresh, { untrusted: isSiteLesson(address) ? undefined : true });
    if (saved) takeUpChanges(fresh.lesson, isSiteLesson(address));
    if (saved && choice && !sameModel(project.value, choice)) changeProject(choice);
    if (wanted && given.lesson.sources?.[wanted] !== undefined) switchLanguage(wanted);
    view.value = "playground";
    return true;
  } catch (error) {
    tell(`The lesson “${address}” cannot be opened: ${messageOf(error)}.`);
    return false;
  }
}

const sameModel = (a: Project, b: Pick<Project, "model">) => JSON.stringify(a.model) === JSON.stringify(b.model);

/**
 * The model that follows the student into a lesson: the one in the page, which they have waited for, or whichever they
 * have in the open lesson, the simulated one included, unless that lesson brought it.
 */
function chosenModel(): Pick<Project, "model"> | undefined {
  const { lesson, model } = project.value;
  const start = lesson?.progress?.start;
  const isChosen = isLocal(model) || (lesson && !(start?.model && sameModel(start, { model })));
  return isChosen && mayRun.value ? { model } : undefined;
}

function begun(given: LessonProject, from: string, language: string): LessonProject {
  return patched(given, {
    source: sourceIn(language, given),
    lesson: { ...given.lesson, progress: unstarted(given, from) },
  });
}

function sourceIn(language: string, { source, lesson }: LessonProject) {
  const code = lesson.sources?.[language];
  return code === undefined ? source : { language, code };
}

/** Brings the open copy up to date with a lesson that its author has changed. The student's work stays. */
function takeUpChanges(fresh: Lesson, isTrusted: boolean): void {
  const { lesson } = project.value;
  const asGiven = ({ progress, ...rest }: Lesson) => JSON.stringify([rest, progress?.start]);
  if (!lesson || !fresh.progress || asGiven(lesson) === asGiven(fresh)) return;
  const progress = { ...fresh.progress, ...(!faultOf(lesson) && carriedOver(lesson, fresh)) };
  changeProject({ lesson: { ...fresh, progress } });
  if (!isTrusted) current.value.amend({ untrusted: true }); // Reset would bring in code that has not been agreed to
  tell("This lesson has changed since you began it. Your work in it is kept, and Reset gives its new starting code.");
}

/** Returns to the lesson as it was given, in the language and on the model now in use. */
export function resetLesson(): void {
  const { lesson, model } = project.value;
  if (!lesson?.progress) return;
  const { from, start } = lesson.progress;
  const given = { ...start, lesson: { ...lesson, progress: { from, start } } };
  current.value.newSession();
  current.value.change(patched<LessonProject>(given, { model, source: sourceIn(language.value, given) }), {
    sources: undefined,
  });
}

/** The project that was open before the lessons. It may be one that has not been saved. */
let wayBack: Document | undefined;

function noteWayBack(): void {
  wayBack = current.value;
  writeSetting("sessionStorage", "before-lesson", wayBack.id);
}

/** Returns to the visitor's own work. The lesson stays saved. */
export async function closeLesson(): Promise<void> {
  const id = readSetting<string>("sessionStorage", "before-lesson");
  const own = documents.value.filter(({ project }) => !project.lesson);
  const before = own.find((record) => record.id === id);
  if (!before && wayBack && !wayBack.record.value.updated) await show(wayBack);
  else if (own.length > 0) await openDocument((before ?? own[0])?.id);
  else await newDocument();
}
