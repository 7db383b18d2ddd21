// A student's progress is kept in their copy of the lesson, and so is saved and shared with it.

import type { Exercise, Lesson, LessonProgress, Project } from "loupe";
import { current, documents } from "../../document/library";
import type { DocumentRecord } from "../../document/records";
import { project } from "../state/project";

/** The progress of a lesson in which nothing has been done. */
export function unstarted({ lesson: _, ...start }: Project, from?: string): LessonProgress {
  return { from, start };
}

export function changeProgress(changes: Partial<LessonProgress>): void {
  const { lesson } = project.value;
  if (!lesson) return;
  const progress = { ...(lesson.progress ?? unstarted(project.value)), ...changes };
  current.value.amend({ project: { ...project.value, lesson: { ...lesson, progress } } });
}

/** How many of the exercises are passed and of the questions rightly answered. */
export function scoreOf({ exercises = [], quiz = [], progress }: Lesson) {
  const passed = exercises.filter((_, i) => progress?.passed?.includes(i)).length;
  const right = quiz.filter(({ answers }, i) => answers[progress?.chosen?.[i] ?? -1]?.correct).length;
  return { passed, right, done: passed + right, all: exercises.length + quiz.length };
}

/** The progress in a changed lesson: what was earned in the exercises and questions that still ask the same. */
export function carriedOver(old: Lesson, next: Lesson): Pick<LessonProgress, "passed" | "chosen"> {
  const checksOf = ({ checks }: Exercise) => JSON.stringify(checks.map(({ label: _, ...check }) => check));
  const passedBefore = old.exercises?.filter((_, i) => old.progress?.passed?.includes(i)).map(checksOf);
  const chosen = (next.quiz ?? []).flatMap(({ question, answers }, i) => {
    const sameText = old.quiz?.findIndex((other) => other.question === question) ?? -1;
    const at = sameText < 0 ? i : sameText;
    const answer = answers.findIndex(
      ({ text }) => text === old.quiz?.[at]?.answers[old.progress?.chosen?.[at] ?? -1]?.text,
    );
    return answer < 0 ? [] : [[i, answer]];
  });
  return {
    passed: next.exercises?.flatMap((exercise, i) => (passedBefore?.includes(checksOf(exercise)) ? [i] : [])),
    chosen: Object.fromEntries(chosen),
  };
}

/** The student's own copy of a lesson, and not one that someone has shared. */
export function ownCopy(from: string): DocumentRecord | undefined {
  return documents.value.find(({ project, shared }) => !shared && project.lesson?.progress?.from === from);
}
