// The open document's project, and the ways to change it.

import { computed } from "@preact/signals";
import type { Agent, Project, ToolOptions } from "loupe";
import { current } from "../../document/library";
import { languageNamed, STARTER_PROMPT } from "../../document/starters";
import { patched } from "../../document/values";

export const record = computed(() => current.value.record.value);
export const project = computed(() => record.value.project);
export const projectID = computed(() => record.value.id);
export const language = computed(() => project.value.source?.language ?? languageNamed().name);
export const code = computed(() => project.value.source?.code ?? "");
/** Whether the source must run for its tools to be known. */
export const executes = computed(() => {
  const { executes: always, executed_if: pattern } = languageNamed(language.value);
  return always || (Boolean(pattern) && new RegExp(pattern).test(code.value));
});
export const agent = computed<Agent>(() => project.value.agent ?? {});
export const files = computed(() => current.value.workspace.files.value);

/** False while the project's code is a stranger's and the visitor has not agreed to run it. */
export const mayRun = computed(() => !record.value.untrusted);

export function trustProject(): void {
  if (record.value.updated) current.value.amend({ untrusted: undefined });
  else current.value.record.value = patched(record.value, { untrusted: undefined }); // which is no reason to store it
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

export function replaceProject(next: Project): void {
  current.value.change(next);
}

export function changeProject(changes: Partial<Project>): void {
  replaceProject(patched(project.value, changes));
}

export function changeAgent(changes: Partial<Agent>): void {
  changeProject({ agent: unlessEmpty(patched(agent.value, changes)) });
}

export function changeToolOptions(tool: string, changes: Partial<ToolOptions>): void {
  const all = agent.value.tool_options;
  changeAgent({ tool_options: unlessEmpty(patched(all, { [tool]: unlessEmpty(patched(all?.[tool], changes)) })) });
}

/** Shows that language's source, or else `given` in its place. */
export function switchLanguage(next: string, given?: string): void {
  if (next === language.value) return;
  const { shelf } = record.value;
  const { starter, executes, starter_is_script } = languageNamed(next);
  const source = {
    language: next,
    code: given ?? shelf.sources?.[next] ?? project.value.lesson?.sources?.[next] ?? starter,
  };
  // A script brings its own prompt, which the starter's must not hide.
  const mayBeScript = source.code === starter ? starter_is_script : executes;
  const setAside = mayBeScript && project.value.prompt === STARTER_PROMPT ? STARTER_PROMPT : undefined;
  const forStarter = !mayBeScript && source.code === starter ? STARTER_PROMPT : undefined;
  const prompt = setAside ? undefined : (project.value.prompt ?? shelf.prompt ?? forStarter);
  current.value.change(patched(project.value, { source, prompt }), { prompt: setAside });
}
