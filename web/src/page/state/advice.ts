// Lint, token costs and the ties between source and schema. They follow the description once typing rests.

import { computed, effect, signal } from "@preact/signals";
import type { Advice, Finding, ToolAdvice } from "loupe";
import { oneAtATime } from "../../document/values";
import { toolkitAccess } from "./access";
import { description, isStale } from "./description";
import { loupe } from "./engine";
import { code, executes, language, mayRun, project, projectID } from "./project";

/** The engine does one thing at a time, so it is asked only when a keystroke is unlikely to be next. */
const REST_MS = 300;

const subject = computed(() => `${projectID.value} ${language.value}`);
const latest = signal<(Advice & { subject: string; code: string }) | undefined>(undefined);

/** The last advice on this project, with the code that its spans are about. */
export const advice = computed(() => (latest.value?.subject === subject.value ? latest.value : undefined));

export const toolID = (name: string, member = "") => `${member}/${name}`;

export const adviceByTool = computed(() => {
  const byTool = new Map<string, ToolAdvice & { findings: Finding[] }>();
  for (const tool of advice.value?.tools ?? []) byTool.set(toolID(tool.name, tool.member), { ...tool, findings: [] });
  for (const finding of advice.value?.findings ?? [])
    byTool.get(toolID(finding.tool ?? "", finding.member))?.findings.push(finding);
  return byTool;
});

// Linting a script executes it.
const mayLint = computed(() => !isStale.value && (mayRun.value || !executes.value));

const lintAgain = oneAtATime(async () => {
  if (!mayLint.value) return;
  const about = { subject: subject.value, code: code.value };
  // It fails only with the engine, which the next description reports.
  const found = await loupe.lint(project.value, toolkitAccess.value).catch(() => undefined);
  latest.value = found && { ...found, ...about };
});

effect(() => {
  void code.value;
  void subject.value;
  if (!description.value || !mayLint.value) return;
  const timer = setTimeout(lintAgain, REST_MS);
  return () => clearTimeout(timer);
});
