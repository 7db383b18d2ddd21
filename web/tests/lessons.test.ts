// Every lesson in each of its languages. Wrong answers are many, so the command line runs them, unless they pause.
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { meets, passes } from "../src/page/lessons/checks";
import { LOUPE } from "./support/cli";
import { answered, factsOf, lessons } from "./support/lessons";
import { deciding, expect, test } from "./support/python";

/** Runs a project to its end, after the history, and answers any pause with the decision. */
async function play(api, project, history = [], decision = { approve: true }) {
  const events = await api.run(project, { history });
  while (events.at(-1).type === "RunPaused")
    events.push(...(await api.resume(project, events, deciding(events, decision), { history })));
  return { events, ...factsOf(project, [...history, ...events]) };
}

async function playInTerminal(project, folder) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "project.json"), JSON.stringify(project));
  const loupe = spawn(LOUPE, ["run", "project.json", "--json"], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder },
  });
  const [lines, complaints] = await Promise.all([text(loupe.stdout), text(loupe.stderr)]);
  expect(lines, complaints).not.toBe("");
  return factsOf(project, JSON.parse(`[${lines.trim().split("\n")}]`));
}

for (const { name, exercises, projects } of lessons) {
  for (const project of projects) {
    const { language } = project.source;
    const tag = project === projects[0] ? [] : "@slow";
    test(`${name} in ${language}: each exercise fails as given, and passes when solved`, { tag }, async ({ api }) => {
      const { diagnostics } = await api.describe(project);
      expect(diagnostics.filter(({ severity }) => severity !== "hint")).toEqual([]);
      const asGiven = await play(api, project);
      expect(asGiven.calls.filter(({ error }) => error)).toEqual([]);
      expect(asGiven.calls).not.toEqual([]);

      for (const [i, exercise] of exercises.entries()) {
        const { solution } = exercise;
        expect(solution, `exercise ${i + 1} needs a solution`).toBeDefined();
        expect(passes(asGiven, exercise), `exercise ${i + 1} as given`).toBe(false);
        const run = await play(api, answered(project, solution), asGiven.events, solution.decision);
        const unmet = exercise.checks.filter((check) => !meets(run, check));
        expect(unmet, `exercise ${i + 1} solved, with the calls ${JSON.stringify(run.calls)}`).toEqual([]);
      }
    });
  }

  test(`${name}: no wrong answer passes`, async ({ api }) => {
    for (const [i, exercise] of exercises.entries()) {
      expect(exercise.wrong_answers?.length, `exercise ${i + 1} needs wrong answers`).toBeGreaterThan(0);
      for (const [k, wrong] of exercise.wrong_answers.entries()) {
        const given = projects.find(({ source }) => wrong[source.language]) ?? projects[0];
        const project = answered(wrong.after_solution ? answered(given, exercise.solution) : given, wrong);
        const run = wrong.decision
          ? await play(api, project, [], wrong.decision)
          : await playInTerminal(project, test.info().outputPath(`${i}-${k}`));
        expect.soft(passes(run, exercise), `exercise ${i + 1}: ${wrong.mistake}`).toBe(false);
      }
    }
  });
}
