// What a lesson file may hold. The build and the page both read lessons through this.

import type { Lesson, Project } from "loupe";
import { LANGUAGES } from "../../api/languages.gen";
import { check, checkProject } from "../share/schema";
import { SUBJECTS } from "./checks";
import { mistakesIn } from "./mistakes";

export type LessonProject = Project & { lesson: Lesson };

/** An entry of lessons/index.json. */
export interface Listing {
  name: string;
  title: string;
}

export const LANGUAGE_NAMES: string[] = LANGUAGES.map(({ name }) => name);

function checkChoice(value: string | undefined, choices: string[], path: string): void {
  if (!choices.includes(value ?? "")) throw new Error(`${path} must be one of ${choices.join(", ")}`);
}

/** A lesson's project must be ready to run. */
function checkReady({ source, model }: Project, prefix: string): void {
  if (source) checkChoice(source.language, LANGUAGE_NAMES, `${prefix}source.language`);
  if (source && source.code == null) throw new Error(`${prefix}source.code is missing`);
  if (model && (model.base_url == null || model.id == null)) throw new Error(`${prefix}model needs base_url and id`);
}

/** Checks a lesson's form, and then what only the page knows. */
function checkLesson(value: unknown): asserts value is Lesson {
  if (value === undefined) throw new Error("lesson is missing");
  check(value, "Lesson", "lesson");
  const { sources = {}, exercises = [], quiz = [], progress } = value as Lesson;
  for (const language of Object.keys(sources)) checkChoice(language, LANGUAGE_NAMES, "a key of lesson.sources");
  for (const [i, { checks }] of exercises.entries()) {
    for (const [j, { count, where = {} }] of checks.entries()) {
      const path = `lesson.exercises[${i}].checks[${j}]`;
      checkChoice(count, Object.keys(SUBJECTS), `${path}.count`);
      const fields = Object.keys(SUBJECTS[count as keyof typeof SUBJECTS]);
      for (const key of Object.keys(where)) checkChoice(key.split(".")[0], fields, `a key of ${path}.where`);
    }
  }
  const unanswerable = quiz.findIndex(({ answers }) => !answers.some(({ correct }) => correct));
  if (unanswerable >= 0) throw new Error(`lesson.quiz[${unanswerable}].answers needs a correct answer`);
  if (progress) checkReady(progress.start, "lesson.progress.start.");
}

/** Says what is wrong with the lesson of a project that came some other way than through readLesson. */
export function faultOf(value: unknown): string | undefined {
  try {
    checkLesson(value);
  } catch (error) {
    return (error as Error).message;
  }
}

/** The text of a lesson file. A lenient decoder would put U+FFFD into prompts and checks. */
export function decodeLesson(bytes: ArrayBuffer | Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not text in UTF-8. Save it again with that encoding");
  }
}

/** A slip in a file's indentation puts one of these beside `lesson`. */
const LESSON_KEYS = ["title", "text", "sources", "exercises", "quiz", "next"];

/** Makes a project, with no answers, of a parsed lesson file. It throws an error that names the first fault. */
export function readLesson(given: unknown): LessonProject {
  checkProject(given);
  checkReady(given, "");
  const stray = LESSON_KEYS.find((key) => key in given);
  if (stray) throw new Error(`${stray} belongs under lesson`);
  checkLesson(given.lesson);
  const [mistake] = mistakesIn(given.lesson);
  if (mistake) throw new Error(mistake);
  const { progress: _, exercises, ...rest } = given.lesson;
  const [first] = Object.entries(rest.sources ?? {});
  return {
    ...given,
    source: given.source ?? (first && { language: first[0], code: first[1] }),
    lesson: { ...rest, exercises: exercises?.map(({ task, hint, checks }) => ({ task, hint, checks })) },
  };
}
