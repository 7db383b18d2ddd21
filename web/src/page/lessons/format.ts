// What a lesson file may hold. The build and the page both read lessons through this.
import type { Lesson, Project } from "loupe";
import { SUBJECTS } from "./checks";

export type LessonProject = Project & { lesson: Lesson };

/** An entry of lessons/index.json. */
export interface Listing {
  name: string;
  title: string;
}

const VERSION = 1;
export const LANGUAGES = ["go", "python"];

/** Throws an error that names the path, unless the value fits. */
type Shape = (value: unknown, path: string) => void;

const must =
  (be: string, fits: (value: unknown) => boolean): Shape =>
  (value, path) => {
    if (!fits(value)) throw new Error(value === undefined ? `${path} is missing` : `${path} must be ${be}`);
  };

const text = must("text", (value) => typeof value === "string");
const flag = must("true or false", (value) => typeof value === "boolean");
const amount = must("a whole number", (value) => Number.isInteger(value) && Number(value) >= 0);
const object = must("an object", (value) => value?.constructor === Object);
const anything: Shape = () => {};
const oneOf = (choices: string[]) => must(`one of ${choices.join(", ")}`, (value) => choices.includes(value as string));
const optional =
  (shape: Shape): Shape =>
  (value, path) =>
    value === undefined || shape(value, path);

const listOf =
  (shape: Shape): Shape =>
  (value, path) => {
    must("a list", Array.isArray)(value, path);
    for (const [i, item] of (value as unknown[]).entries()) shape(item, `${path}[${i}]`);
  };

/** An object with these keys, whose other keys are faults unless they are given a shape. */
const fields =
  (shapes: Record<string, Shape>, others?: Shape): Shape =>
  (value, path) => {
    object(value, path || "the file");
    const given = value as Record<string, unknown>;
    for (const key of new Set([...Object.keys(given), ...Object.keys(shapes)])) {
      const at = path ? `${path}.${key}` : key;
      const shape = Object.hasOwn(shapes, key) ? shapes[key] : others;
      if (!shape) throw new Error(`${at} is not one of ${Object.keys(shapes).join(", ")}`);
      shape(given[key], at);
    }
  };

const withOne =
  (what: string, shape: Shape, isOne: (item: Record<string, unknown>) => unknown = Boolean): Shape =>
  (value, path) => {
    listOf(shape)(value, path);
    if (!(value as Record<string, unknown>[]).some(isOne)) throw new Error(`${path} needs ${what}`);
  };

const check: Shape = (value, path) => {
  fields({
    label: text,
    count: oneOf(Object.keys(SUBJECTS)),
    where: optional(object),
    at_least: optional(amount),
    at_most: optional(amount),
  })(value, path);
  const { count, where = {} } = value as { count: keyof typeof SUBJECTS; where?: object };
  for (const key of Object.keys(where)) oneOf(SUBJECTS[count])(key.split(".")[0], `a key of ${path}.where`);
};

const exercise = fields({ task: text, hint: optional(text), checks: withOne("a check", check), solution: anything });

const answer = fields({ text, correct: optional(flag), reason: text });
const question = fields({ question: text, answers: withOne("a correct answer", answer, ({ correct }) => correct) });

const agent: Shape = (value, path) => {
  const list = optional(listOf(anything));
  const shapes = { tools: list, include_tools: list, exclude_tools: list, tasks: optional(listOf(object)) };
  fields({ ...shapes, members: optional(listOf(agent)) }, anything)(value, path);
};

// Only what the page's forms rely on. The engine reports on the rest.
const project = fields(
  {
    source: optional(fields({ language: oneOf(LANGUAGES), code: text })),
    model: optional(fields({ base_url: text, id: text }, anything)),
    agent: optional(agent),
    prompt: optional(text),
    mcp_servers: optional(listOf(object)),
  },
  anything,
);

const lesson = fields({
  title: text,
  text,
  sources: optional(fields({ go: optional(text), python: optional(text) })),
  exercises: optional(listOf(exercise)),
  quiz: optional(listOf(question)),
  next: optional(text),
  progress: optional(
    fields({ from: optional(text), start: project, passed: optional(listOf(amount)), chosen: optional(object) }),
  ),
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
  fields({ version: amount }, anything)(file, "");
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
