// A student's progress is kept in their copy of the lesson, and so is saved and shared with it.
import type { Lesson, LessonProgress, Project } from "loupe";
import { changeProject, project } from "../state/project";

/** The progress of a lesson in which nothing has been done. */
export function unstarted({ lesson: _, ...start }: Project, from?: string): LessonProgress {
  return { from, start };
}

export function changeProgress(changes: Partial<LessonProgress>): void {
  const { lesson } = project.value;
  if (!lesson) return;
  const progress = { ...(lesson.progress ?? unstarted(project.value)), ...changes };
  changeProject({ lesson: { ...lesson, progress } });
}

/** How many of the exercises are passed and of the questions rightly answered. */
export function scoreOf({ exercises = [], quiz = [], progress }: Lesson) {
  const passed = exercises.filter((_, i) => progress?.passed?.includes(i)).length;
  const right = quiz.filter(({ answers }, i) => answers[progress?.chosen?.[i] ?? -1]?.correct).length;
  return { passed, right, done: passed + right, all: exercises.length + quiz.length };
}
