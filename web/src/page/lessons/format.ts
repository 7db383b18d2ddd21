// What a lesson file may hold. The build and the page both read lessons through this.

import type { Lesson, Project } from "loupe";
import { LANGUAGES } from "../../api/languages.gen";
import { anyObject, each, listOf, must, object, only, type Shape, text } from "../shape";
import { projectShape } from "../share/project-shape";
import { SUBJECTS } from "./checks";

export type LessonProject = Project & { lesson: Lesson };

/** An entry of lessons/index.json. */
export interface Listing {
  name: string;
  title: string;
}

const VERSION = 1;
export const LANGUAGE_NAMES: string[] = LANGUAGES.map(({ name }) => name);

const flag = must("true or false", (value) => typeof value === "boolean");
const amount = must("a whole number", (value) => Number.isInteger(value) && Number(value) >= 0);
const anything: Shape = () => {};
const oneOf = (choices: string[]) => must(`one of ${choices.join(", ")}`, (value) => choices.includes(value as string));

const withOne =
  (what: string, shape: Shape, isOne: (item: Record<string, unknown>) => unknown = Boolean): Shape =>
  (value, path) => {
    listOf(shape)(value, path);
    if (!(value as Record<string, unknown>[]).some(isOne)) throw new Error(`${path} needs ${what}`);
  };

const check: Shape = (value, path) => {
  const optional = { where: anyObject, ...each("at_least at_most", amount) };
  only({ label: text, count: oneOf(Object.keys(SUBJECTS)) }, optional)(value, path);
  const { count, where = {} } = value as { count: keyof typeof SUBJECTS; where?: object };
  for (const key of Object.keys(where)) oneOf(SUBJECTS[count])(key.split(".")[0], `a key of ${path}.where`);
};

const exercise = only({ task: text, checks: withOne("a check", check) }, { hint: text, solution: anything });

const answer = only({ text, reason: text }, { correct: flag });
const question = only({ question: text, answers: withOne("a correct answer", answer, ({ correct }) => correct) });

/** A lesson's project must also be ready to run. */
const project: Shape = (value, path) => {
  projectShape(value, path);
  const source = only({ language: oneOf(LANGUAGE_NAMES), code: text });
  object({}, { source, model: object(each("base_url id", text)) })(value, path);
};

const lesson = only(each("title text", text), {
  sources: only({}, each(LANGUAGE_NAMES.join(" "), text)),
  exercises: listOf(exercise),
  quiz: listOf(question),
  next: text,
  progress: only({ start: project }, { from: text, passed: listOf(amount), chosen: anyObject }),
});

/** Says what is wrong with the lesson of a project that came some other way than through readLesson. */
export function faultOf(value: unknown): string | undefined {
  try {
    lesson(value, "lesson");
  } catch (error) {
    return (error as Error).message;
  }
}

/** Makes a project, with no solutions, of a parsed lesson file. It throws an error that names the first fault. */
export function readLesson(file: unknown): LessonProject {
  object({ version: amount })(file, "");
  const given = file as LessonProject;
  if (given.version > VERSION) throw new Error(`it has version ${given.version}, which is newer than this Loupe`);
  project(given, "");
  lesson(given.lesson, "lesson");
  const { progress: _, exercises, ...rest } = given.lesson;
  const [first] = Object.entries(rest.sources ?? {});
  return {
    ...given,
    source: given.source ?? (first && { language: first[0], code: first[1] }),
    lesson: { ...rest, exercises: exercises?.map(({ task, hint, checks }) => ({ task, hint, checks })) },
  };
}
