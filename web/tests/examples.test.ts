// Every example of the gallery, run by the command line on the demo model.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";
import { parse } from "yaml";
import { LANGUAGES } from "../src/api/languages.gen";
import { LOCAL_MODEL } from "../src/page/local/model";
import { checkProject } from "../src/page/share/schema";

const pathTo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const examples = readdirSync(pathTo("web/examples")).flatMap(
  (file) => parse(readFileSync(pathTo(`web/examples/${file}`), "utf8")).examples,
);

test("the gallery has an example of each language and framework", () => {
  for (const { name, frameworks } of LANGUAGES) {
    const titles = examples.filter(({ project }) => project.source?.language === name).map(({ title }) => title);
    expect(titles, name).not.toEqual([]);
    for (const { title } of frameworks ?? []) expect(titles.join(), name).toContain(title.replace(/^the /, ""));
  }
});

for (const { title, project, shows, fails = false } of examples) {
  const language = project.source?.language ?? "no code";
  const tag = language === "python" ? "@slow" : [];
  test(`the example "${title}" (${language}) does what it says`, { tag }, async () => {
    checkProject(project);
    if (project.model) expect(project.model).toEqual(LOCAL_MODEL); // no other needs no key
    const file = test.info().outputPath("project.json");
    writeFileSync(file, JSON.stringify({ ...project, model: undefined }));
    const args = ["run", file, "--json", "--python", pathTo(".cache/frameworks/bin/python")];
    const env = { PATH: process.env.PATH, HOME: test.info().outputDir, AGNO_TELEMETRY: "false" };
    const { stdout, stderr } = spawn(pathTo("bin/loupe"), args, { env, cwd: test.info().outputDir });
    const [log, remarks] = await Promise.all([text(stdout), text(stderr)]);

    expect(remarks).not.toMatch(/\b(error|warning):/);
    const events = log
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(events.at(-1).type, log).toMatch(/^Run(Completed|Paused)$/);
    expect(
      events.some(({ error }) => error),
      log,
    ).toBe(fails);
    expect(JSON.stringify(events)).toContain(shows);
  });
}
