// The files of web/lessons, and the projects that their solutions and wrong answers make.
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { parse } from "yaml";
import { completedRuns } from "../../src/page/lessons/checks";
import { readLesson } from "../../src/page/lessons/format";
import { traceOf } from "../../src/trace/model";

const FOLDER = new URL("../../lessons/", import.meta.url);

/** Those that need no model's weights. Each has its exercises as written, and a project for each of its languages. */
export const lessons = readdirSync(FOLDER)
  .filter((file) => /^\d/.test(file))
  .map((file) => ({ file, written: parse(readFileSync(new URL(file, FOLDER), "utf8")) }))
  .filter(({ written }) => written.model?.api !== "local")
  .map(({ file, written }) => {
    const sources = written.lesson.sources ?? { [written.source.language]: written.source.code };
    return {
      name: file.replace(/^\d+-|\.\w+$/g, ""),
      exercises: written.lesson.exercises ?? [],
      projects: Object.entries(sources).map(([language, code]) => ({
        ...readLesson(written),
        source: { language, code },
      })),
    };
  });

/** The project with the changes of a solution or a wrong answer. */
export function answered(project, { agent, ...answer }) {
  const { language, code } = project.source;
  const edit = answer[language];
  if (edit) expect(code).toContain(edit.replace);
  const source = { language, code: edit ? code.replace(edit.replace, () => edit.with) : code };
  const notOfProject = [
    "mistake",
    "after_solution",
    "decision",
    ...Object.keys(project.lesson.sources ?? {}),
    language,
  ];
  const changes = Object.entries(answer).filter(([key]) => !notOfProject.includes(key));
  return { ...project, ...Object.fromEntries(changes), source, agent: { ...project.agent, ...agent } };
}

/** What the checks see of the last run of a log, which must have completed. */
export function factsOf(project, events) {
  expect(events.at(-1)).toMatchObject({ type: "RunCompleted" });
  return completedRuns(traceOf(events), () => project.source.code).at(-1);
}
