import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { parse } from "yaml";
import { matches } from "../src/page/lessons/checks";
import { decodeLesson, readLesson } from "../src/page/lessons/format";

const SAMPLE = readFileSync(new URL("testdata/lesson-v1.yaml", import.meta.url), "utf8");

function withChecks(checks: string) {
  const file = parse(SAMPLE);
  file.lesson.exercises[0].checks = parse(`[${checks}]`).map((check) => ({ label: "A check", ...check }));
  return file;
}

test("a check that can never hold, or always does, is named", () => {
  for (const [checks, message] of [
    ["{count: calls, at_least: 3, at_most: 2}", "checks[0] can never hold, since at_least is above at_most"],
    ["{count: calls, at_least: 0}", "checks[0] always holds"],
    ["{count: pauses, where: {kind: approval}}", "where.kind can never match: it must be one of confirmation, "],
    ["{count: pauses, where: {kind: [confirmation, user-input]}}", "it must be one of"],
    ["{count: calls, where: {ran: yes}}", "it must be true or false"],
    ["{count: calls, where: {ran: {not: no}}}", "it must be true or false"],
    ["{count: calls, where: {turn: 0}}", "a whole number from 1"],
    ["{count: calls, where: {turn: two}}", "a whole number from 1"],
    ["{count: calls, where: {name: []}}", "the list is empty"],
    ["{count: calls, where: {name: true}}", "it must be text"],
    ["{count: calls, where: {name.first: a}}", "name has no parts"],
    ["{count: calls, where: {arguments: {n: 21}}}", "use a key with dots"],
    ["{count: calls, where: {ran: true, cached: true}}", "a cached call does not run"],
    ['{count: calls, where: {result: 42, error: ""}}', "a result or an error"],
    ["{count: calls, where: {name: double}}, {count: calls, at_most: 0}", "never hold together with checks[1]"],
  ])
    expect(() => readLesson(withChecks(checks)), checks).toThrow(message);
  for (const checks of [
    "{count: pauses, where: {kind: confirm}}",
    "{count: calls, where: {result: 42, error: null, turn: [1, '2'], name: {not: {is: halve}}}}",
    "{count: calls, at_least: 2}, {count: calls, where: {name: double}, at_most: 1}",
  ])
    expect(readLesson(withChecks(checks)).lesson.exercises, checks).toHaveLength(1);
});

test("other slips in a lesson's file are named", () => {
  for (const [right, wrong, message] of [
    ["  next:", "next:", "next belongs under lesson"],
    ["task: Get 42.", 'task: " "', "lesson.exercises[0].task is empty"],
    ["text: The model", "text: The function", "lesson.quiz[0].answers has “The function” twice"],
  ])
    expect(() => readLesson(parse(SAMPLE.replace(right, wrong)))).toThrow(message);
  for (const encoding of ["latin1", "utf16le"] as const)
    expect(() => decodeLesson(Buffer.from("\uFEFFtitle: café", encoding))).toThrow("not text in UTF-8");
  expect(decodeLesson(Buffer.from("\uFEFFtitle: café"))).toBe("title: café");
});

test("text matches a part, is matches the whole, and not turns a match round", () => {
  const wanted = ["u1", { is: "u1" }, { not: "u1" }, { not: { is: "u1" } }];
  const verdicts = (value: unknown) => wanted.map((each) => matches(value, each));
  expect(verdicts(" U1")).toEqual([true, true, false, false]);
  expect(verdicts("u10")).toEqual([true, false, false, true]);
  expect(verdicts(undefined)).toEqual([false, false, true, true]);
});
