// Finds the slips in a well-formed lesson that would fail a right answer, or pass every one.
import type { Exercise, ExerciseCheck, Lesson, QuizQuestion } from "loupe";
import { isObject } from "../../document/values";
import { boundsOf, type Field, matches, SUBJECTS } from "./checks";

/** Each names a place in the lesson, and what is wrong there. */
export function* mistakesIn({ title, text, exercises = [], quiz = [] }: Lesson): Generator<string> {
  yield* blanks("lesson", { title, text });
  for (const [i, exercise] of exercises.entries()) yield* inExercise(`lesson.exercises[${i}]`, exercise);
  for (const [i, question] of quiz.entries()) yield* inQuestion(`lesson.quiz[${i}]`, question);
}

function* blanks(path: string, texts: Record<string, string>): Generator<string> {
  for (const [key, text] of Object.entries(texts)) if (!text.trim()) yield `${path}.${key} is empty`;
}

function* inQuestion(path: string, { question, answers }: QuizQuestion): Generator<string> {
  yield* blanks(path, { question });
  for (const [i, { text }] of answers.entries()) {
    yield* blanks(`${path}.answers[${i}]`, { text });
    if (answers.findIndex((other) => other.text === text) < i) yield `${path}.answers has “${text}” twice`;
  }
}

function* inExercise(path: string, { task, checks }: Exercise): Generator<string> {
  yield* blanks(path, { task });
  for (const [i, check] of checks.entries()) {
    yield* inCheck(`${path}.checks[${i}]`, check);
    const rival = checks.findIndex(
      (other) => other !== check && isWithin(check, other) && boundsOf(check).least > boundsOf(other).most,
    );
    if (rival >= 0) yield `${path}.checks[${i}] can never hold together with checks[${rival}], which allows fewer`;
  }
}

/** Whether the wider check counts all that the other does. */
function isWithin({ count, where = {} }: ExerciseCheck, wider: ExerciseCheck): boolean {
  const agrees = ([path, wanted]: [string, unknown]) => JSON.stringify(where[path]) === JSON.stringify(wanted);
  return count === wider.count && Object.entries(wider.where ?? {}).every(agrees);
}

function* inCheck(path: string, check: ExerciseCheck): Generator<string> {
  const { label, count, where = {} } = check;
  const { least, most } = boundsOf(check);
  yield* blanks(path, { label });
  if (least > most) yield `${path} can never hold, since at_least is above at_most`;
  if (least === 0 && most === Infinity) yield `${path} always holds, since at_least is 0. For none, write at_most: 0`;

  const fields: Record<string, Field> = SUBJECTS[count as keyof typeof SUBJECTS];
  for (const [key, wanted] of Object.entries(where)) {
    const [name = "", ...steps] = key.split(".");
    const field = fields[name] ?? "json";
    const cause = steps.length > 0 && field !== "json" ? `${name} has no parts` : whyNever(wanted, field);
    if (cause) yield `${path}.where.${key} can never match: ${cause}`;
  }
  const isThere = (wanted: unknown) => wanted !== undefined && !matches(undefined, wanted);
  if (where.ran === true && where.cached === true) yield `${path}.where can never match: a cached call does not run`;
  if (isThere(where.result) && isThere(where.error))
    yield `${path}.where can never match: a call has a result or an error, and not both`;
}

function whyNever(wanted: unknown, field: Field): string | undefined {
  if (Array.isArray(wanted))
    return wanted.length === 0 ? "the list is empty" : wanted.map((choice) => whyNever(choice, field)).find(Boolean);
  if (isObject(wanted)) {
    const { length, 0: key } = Object.keys(wanted);
    if (length === 1 && key === "not") return whyNever(wanted.not, field);
    if (length !== 1 || key !== "is" || typeof wanted.is !== "string")
      return "an object must be {is: text} or {not: value}. To look inside JSON, use a key with dots";
  }
  if (Array.isArray(field))
    return field.some((choice) => matches(choice, wanted)) ? undefined : `it must be one of ${field.join(", ")}`;
  if (field === "boolean" && !matches(true, wanted) && !matches(false, wanted)) return "it must be true or false";
  if (field === "number" && wanted !== "" && !/^[1-9]\d*$/.test(String(isObject(wanted) ? wanted.is : wanted)))
    return "it must be a whole number from 1";
  if (field === "text" && typeof wanted === "boolean") return "it must be text";
  return undefined;
}
