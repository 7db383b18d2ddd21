// Every file of web/lessons, as the build wrote it, in each of its languages.
import { readdirSync, readFileSync } from "node:fs";
import { parse } from "yaml";
import { completedRuns, meets, passes } from "../src/page/lessons/checks";
import { traceOf } from "../src/trace/model";
import { deciding, expect, test } from "./support/python";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

/** Runs a project to its end, after the history, and answers any pause with the decision. */
async function play(api, project, history = [], decision = { approve: true }) {
  const events = await api.run(project, { history });
  while (events.at(-1).type === "RunPaused")
    events.push(...(await api.resume(project, events, deciding(events, decision), { history })));
  expect(events.at(-1)).toMatchObject({ type: "RunCompleted" });
  return { events, ...completedRuns(traceOf([...history, ...events])).at(-1) };
}

function solved(project, { go, python, typescript, decision: _, agent, ...changes }) {
  const { language, code } = project.source;
  const edit = { go, python, typescript }[language];
  if (edit) expect(code).toContain(edit.replace);
  const source = { language, code: edit ? code.replace(edit.replace, () => edit.with) : code };
  return { ...project, ...changes, source, agent: { ...project.agent, ...agent } };
}

for (const file of readdirSync(new URL("../lessons", import.meta.url)).filter((name) => /^\d/.test(name))) {
  const written = parse(read(`../lessons/${file}`));
  const name = file.replace(/^\d+-|\.\w+$/g, "");
  const sources = written.lesson.sources ?? { [written.source.language]: written.source.code };
  for (const [language, code] of Object.entries(sources)) {
    test(`${name} in ${language}: each exercise fails as given, and passes when solved`, async ({ api }) => {
      const project = { ...JSON.parse(read(`../../dist/lessons/${name}.json`)), source: { language, code } };
      const { diagnostics } = await api.describe(project);
      expect(diagnostics.filter(({ severity }) => severity !== "hint")).toEqual([]);
      const asGiven = await play(api, project);
      expect(asGiven.calls.filter(({ error }) => error)).toEqual([]);
      expect(asGiven.calls).not.toEqual([]);

      for (const [i, exercise] of (project.lesson.exercises ?? []).entries()) {
        const { solution } = written.lesson.exercises[i];
        expect(solution, `exercise ${i + 1} needs a solution`).toBeDefined();
        expect(passes(asGiven, exercise), `exercise ${i + 1} as given`).toBe(false);
        const run = await play(api, solved(project, solution), asGiven.events, solution.decision);
        const unmet = exercise.checks.filter((check) => !meets(run, check));
        expect(unmet, `exercise ${i + 1} solved, with the calls ${JSON.stringify(run.calls)}`).toEqual([]);
      }
    });
  }
}
