import { computed, signal } from "@preact/signals";
import type { Agent, Project, ToolOptions } from "loupe";
import {
  announce,
  newestFirst,
  newID,
  onAnnounced,
  oneAtATime,
  type StoredProject,
  withDatabase,
} from "../storage/database";
import { readSetting, writeSetting } from "../storage/settings";
import { tell } from "./alerts";
import { STARTER_PROMPT, STARTERS, starterProject } from "./starters";

const fresh = (): StoredProject => ({ id: newID(), revision: "", updated: 0, project: starterProject(), shelved: {} });

const record = signal(fresh());

export const project = computed(() => record.value.project);
export const projectID = computed(() => record.value.id);
export const isUntrusted = computed(() => record.value.untrusted === true);
export const language = computed(() => project.value.source?.language ?? "go");
export const code = computed(() => project.value.source?.code ?? "");
export const agent = computed<Agent>(() => project.value.agent ?? {});
export const savedProjects = signal<StoredProject[]>([]);

/** Opens what this tab had before a reload, or else the project that was changed last. */
export async function restoreProject(): Promise<void> {
  await listProjects();
  onAnnounced("projects", listProjects);
  const own = readSetting<StoredProject>("sessionStorage", "project");
  hold(own ?? savedProjects.value[0] ?? fresh());
  const stored = savedProjects.value.find(({ id }) => id === own?.id);
  if (own?.updated && JSON.stringify(own.project) !== JSON.stringify(stored?.project)) saving = save();
}

async function listProjects(): Promise<void> {
  savedProjects.value = newestFirst(await withDatabase((db) => db.getAll("projects")));
}

/** The tab's own copy is written at once, so it survives a reload that comes before the save. */
function hold(next: StoredProject): void {
  record.value = next;
  writeSetting("sessionStorage", "project", next);
}

/** The latest save that was asked for. */
let saving: Promise<unknown> | undefined;

const save = oneAtATime(() =>
  withDatabase(async (db) => {
    const mine = record.value;
    const { store, done } = db.transaction("projects", "readwrite");
    const stored = await store.get(mine.id);
    const overtaken = stored !== undefined && stored.revision !== mine.revision;
    const saved = { ...mine, id: overtaken ? newID() : mine.id, revision: newID() };
    await Promise.all([store.put(saved), done]);
    if (record.value.id === mine.id) hold({ ...record.value, id: saved.id, revision: saved.revision });
    if (overtaken) tell("Another tab changed this project, so this tab's version is now a copy. Both are under Saved.");
    savedProjects.value = [saved, ...savedProjects.value.filter(({ id }) => id !== saved.id)];
    announce("projects");
  }),
);

export function replaceProject(next: Project, shelved = record.value.shelved): void {
  hold({ ...record.value, project: next, shelved, updated: Date.now() });
  saving = save();
}

export function trustProject(): void {
  hold(patched(record.value, { untrusted: undefined }));
  if (record.value.updated) saving = save();
}

/** Lays changes over an object, dropping the keys that they set to undefined. */
export function patched<Value extends object>(value: Value | undefined, changes: Partial<Value>): Value {
  return Object.fromEntries(Object.entries({ ...value, ...changes }).filter(([, item]) => item !== undefined)) as Value;
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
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

export function switchLanguage(next: string): void {
  if (next === language.value) return;
  const { [next]: kept, ...others } = record.value.shelved;
  const source = { language: next, code: kept ?? project.value.lesson?.sources?.[next] ?? STARTERS[next] ?? "" };
  // A script brings its own prompt, which the starter's must not hide.
  let { prompt } = project.value;
  if (next === "python" && prompt === STARTER_PROMPT) prompt = undefined;
  if (!prompt && source.code === STARTERS.go) prompt = STARTER_PROMPT;
  replaceProject(patched(project.value, { source, prompt }), { ...others, [language.value]: code.value });
}

/** Opens a saved project, or with none a new one on the same model, unless that was a stranger's choice. */
export async function openProject(stored?: StoredProject): Promise<void> {
  await leave();
  const model = isUntrusted.value ? undefined : project.value.model;
  hold(stored ?? { ...fresh(), project: patched(starterProject(), { model }) });
}

/** Opens a project beside the saved ones. It joins them when it is first changed. */
export async function openUnsaved(next: Project, untrusted: boolean): Promise<void> {
  await leave();
  hold({ ...fresh(), project: next, ...(untrusted && { untrusted }) });
}

/** Finishes saving the open project. If storage refused it, it stays under Saved for as long as the tab lasts. */
async function leave(): Promise<void> {
  await saving;
  if (record.value.updated && !record.value.revision) await save();
  const mine = record.value;
  const listed = savedProjects.value.some(({ id, updated }) => id === mine.id && updated >= mine.updated);
  if (mine.updated && !listed) savedProjects.value = [mine, ...savedProjects.value.filter(({ id }) => id !== mine.id)];
}

export async function deleteProject(id: string): Promise<void> {
  await withDatabase((db) => db.delete("projects", id));
  await listProjects();
  announce("projects");
  if (id === record.value.id) hold(savedProjects.value[0] ?? fresh());
}
