import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { parse } from "yaml";
import { readLesson } from "../src/page/lessons/format";
import { expect, test } from "./support/playground";
import { raw } from "./support/servers";

const SAMPLE = readFileSync(new URL("testdata/lesson-v1.yaml", import.meta.url), "utf8");

const panelOf = (page) => page.getByRole("region", { name: "Lesson", exact: true });
const follow = (page, fragment) => page.evaluate((hash) => location.assign(`#${hash}`), fragment);

test("a student works through a lesson, reloads, goes on, and returns to their own work", async ({
  app,
  page,
  endpoint,
}) => {
  const lesson = panelOf(page);
  await app.write("func Mine() int { return 1 }");
  await app.button("Lessons").click();
  await app.button("1. The loop").press("Enter");
  await expect(app.schema).toContainText("what_to_pack");

  await app.button("Run").click();
  await expect(app.trace).toContainText("Simulated answer");
  await expect(lesson).toContainText("Exercises 0/2");
  await app.ask("The weather in Rome and Lima?");
  await expect(lesson).toContainText("Exercises 1/2");
  await lesson.getByRole("radio", { name: "The model", exact: true }).check();
  await expect(lesson).toContainText("Not so. The model writes only");
  await page.keyboard.press("ArrowDown");
  await expect(lesson).toContainText("Quiz 1/2");

  for (const [colorScheme, width] of [
    ["dark", 390],
    ["light", 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 720 });
    expect((await new AxeBuilder({ page }).include(".lesson").analyze()).violations).toEqual([]);
    expect((await app.trace.boundingBox()).height).toBeGreaterThan(200);
    expect(await lesson.evaluate((panel) => panel.scrollWidth)).toBeLessThanOrEqual(width);
  }

  await page.reload();
  await expect(lesson).toContainText("Exercises 1/2");
  await app.button("Next lesson").click();
  await expect(lesson).toContainText("From function to schema");
  await app.button("Close").click();
  await expect(app.source).toContainText("func Mine");
  await expect(lesson).toHaveCount(0);

  await follow(page, "lesson=function-to-schema");
  await expect(lesson).toContainText("From function to schema");
  await app.connect(endpoint.model);
  await app.button("Done").click();
  await follow(page, "lesson=the-loop"); // which has been begun, with another model
  await expect(lesson).toContainText("Quiz 1/2");
  await expect(page.getByRole("button", { name: /^Model/ })).toContainText(endpoint.model.id);
  await app.button("Reset").click();
  await expect(lesson).toContainText("Exercises 0/2");
  await expect(app.field("Prompt")).toHaveValue("What is the weather in Oslo?");
  await app.button("Python").click();
  await expect(app.source).toContainText("def what_to_pack");
});

test("links open a lesson in a language or from another host, and say what is wrong", async ({
  app,
  page,
  site,
  endpoint,
}) => {
  const lesson = panelOf(page);
  const asWindowsSavesIt = `\uFEFF${SAMPLE.replaceAll("\n", "\r\n")}`;
  Object.assign(endpoint.routes, {
    "/class/first.yaml?a=1&b=2": raw(200, asWindowsSavesIt),
    "/class/second.yaml": raw(200, JSON.stringify({ version: 1, lesson: { title: "Second", text: "In JSON." } })),
    "/page": raw(200, "<!doctype html>"),
    "/cut": raw(200, '{"version": 1, "lesson": {'),
    "/untitled": raw(200, "version: 1\nlesson: {text: Hello}"),
    "/latin": raw(200, Buffer.from(SAMPLE.replace("Doubling", "Café"), "latin1")),
    "/private": (response) => response.end(SAMPLE),
  });
  for (const [link, message] of [
    ["nothing", "this site has only the-loop, "],
    ["the-loop&language=cobol", "must be one of go, python"],
    [`${endpoint.origin}/gone`, "status 404"],
    [`${endpoint.origin}/page`, "it is a web page"],
    [encodeURIComponent(`${endpoint.origin}/cut`), "neither JSON nor YAML"],
    [`${endpoint.origin}/untitled`, "lesson.title is missing"],
    [`${endpoint.origin}/latin`, "not text in UTF-8"],
    [`${endpoint.origin}/private`, "CORS"],
  ]) {
    await follow(page, `lesson=${link}`);
    await expect(page.locator(".alerts")).toContainText(message);
  }
  await expect(app.source).toContainText("LookupOrder");

  await follow(page, `lesson=${endpoint.origin}/class/first.yaml?a=1&b=2`);
  await expect(lesson).toContainText("Doubling <b>up</b>");
  await expect(lesson.locator("strong").first()).toHaveText("Run");
  await expect(lesson.locator("img, b")).toHaveCount(0);
  await app.button("Next lesson").click();
  await expect(lesson).toContainText("In JSON.");

  await page.goto(`${site.url}?anew#lesson=confirmation&language=python`);
  await expect(app.source).toContainText("def delete_note");
  expect(page.url()).not.toContain("#");
  await app.button("Go").click();
  await expect(app.source).toContainText("func DeleteNote");
});

test("a lesson file loses its solutions, and a fault is named by its path", () => {
  const { source, lesson } = readLesson(parse(SAMPLE));
  expect(source).toEqual({ language: "go", code: lesson.sources.go });
  expect(Object.keys(lesson.exercises[0])).toEqual(["task", "hint", "checks"]);
  for (const [right, wrong, message] of [
    ["version: 1", "version: 2", "newer than this Loupe"],
    ["count: calls", "count: cals", "lesson.exercises[0].checks[0].count must be one of tools, "],
    ["name: double", "nmae: double", "a key of lesson.exercises[0].checks[0].where must be one of name, "],
    ["correct: true, ", "", "lesson.quiz[0].answers needs a correct answer"],
    ["hint:", "hnit:", "lesson.exercises[0].hnit is not one of task, checks, hint"],
    ["prompt: Double 4.", "agent: { tools: 4 }", "agent.tools must be a list"],
    ["prompt: Double 4.", "Model: { id: other }", "Model must be spelled model"],
  ])
    expect(() => readLesson(parse(SAMPLE.replace(right, wrong)))).toThrow(message);
});

test("each copy of a lesson keeps its own work, also when the lesson changes", { tag: "@slow" }, async ({
  app,
  page,
  site,
}) => {
  const lesson = panelOf(page);
  await app.field("Project name").fill("First");
  await app.button("Saved").click();
  await app.button("New project").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await app.field("Project name").fill("Later");
  await app.button("Saved").click();
  await app.button("First").click();
  await expect(app.field("Project name")).toHaveValue("First");

  await follow(page, "lesson=the-call-limit");
  await expect(lesson).toContainText("limit");
  await app.button("Run").click();
  await expect(app.trace).toContainText("Completed");
  await app.button("Stop").waitFor({ state: "detached" });
  await follow(page, "lesson=the-loop");
  await expect(lesson).toContainText(/The loop.*Exercises 0\/2/s);
  await app.ask("The weather in Rome and Lima?");
  await expect(lesson).toContainText("Exercises 1/2");
  await app.button("Share").click();
  await expect(app.field("Link")).toHaveValue(/#p=/);
  const classmates = new URL(await app.field("Link").inputValue()).hash.slice(1);
  await app.button("Done").click();
  await app.field("Prompt").fill("My own words");

  await follow(page, classmates);
  await app.button("Allow it to run").click();
  await app.ask("A classmate's words");
  await expect(app.trace).toContainText("Completed");
  await app.button("Stop").waitFor({ state: "detached" });
  await page.route(`${site.url}lessons/the-loop.json`, async (route) => {
    const json = await (await route.fetch()).json();
    json.lesson.text += " One more word.";
    await route.fulfill({ json });
  });
  await follow(page, "lesson=the-loop");
  await expect(page.locator(".alerts")).toContainText("This lesson has changed");
  await expect(lesson).toContainText(/Exercises 1\/2.*One more word/s);
  await expect(app.field("Prompt")).toHaveValue("My own words");
  await app.button("Close").click();
  await expect(app.field("Project name")).toHaveValue("First");
});
