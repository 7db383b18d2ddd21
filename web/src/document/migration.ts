// Version 1 kept projects, sessions, files, memories and results apart, with nothing to say which belonged together.
import { type IDBPTransaction, openDB } from "idb";
import type { Model, ModelInfo, Project, RunEvent } from "loupe";
import { originOf } from "../api/presets";
import { tell } from "./alerts";
import type { Part } from "./part";
import type { DocumentRecord, PartKey, Revised, SessionRecord } from "./records";
import { changeSecrets, secretsOf } from "./secrets";
import { readSetting, writeSetting } from "./settings";
import { newID } from "./values";

interface OldProject extends Revised {
  project: Project;
  shelved: Record<string, string>;
  untrusted?: boolean;
}

type OldSession = Omit<SessionRecord, "editedState"> & { editedState?: object };

const documentOf = ({ shelved, ...rest }: OldProject): DocumentRecord => ({
  ...rest,
  shelf: { sources: shelved },
  shared: rest.untrusted,
});

/** Takes over what a tab held when it was reloaded into this version. */
export function tabCopyOfVersion1(): DocumentRecord | undefined {
  const old = readSetting<OldProject>("sessionStorage", "project");
  writeSetting("sessionStorage", "project", undefined);
  return old && documentOf(old);
}

/** The setting that a run's model stands for, or undefined for the simulated one. */
function settingOf({ id, url, api, simulated }: ModelInfo): Model | undefined {
  if (simulated) return undefined;
  return { base_url: url?.replace(/\/(chat\/completions|responses)(?=\?|$)/, "") ?? "", id, api };
}

function isSameModel(a: Model | undefined, b: Model | undefined): boolean {
  return a?.id === b?.id && originOf(a?.base_url) === originOf(b?.base_url);
}

/**
 * A family of sessions joins a project only if that is the one project with the source that it ran, and with the
 * model that all its runs went to. Any other becomes a document of its own, with the source and model of its log.
 */
function homeOf(family: OldSession[], log: RunEvent[], projects: DocumentRecord[]): DocumentRecord {
  const runs = log.flatMap((event) => (event.type === "RunStarted" && event.model.id ? [event] : []));
  const [first] = family.toSorted((a, b) => (a.fork?.created ?? 0) - (b.fork?.created ?? 0));
  const ran = ({ project, shelf }: DocumentRecord) =>
    family.some(
      ({ source }) => source && [project.source?.code, shelf.sources?.[source.language]].includes(source.code),
    ) && runs.every(({ model }) => isSameModel(settingOf(model), project.model));
  const [match, ...others] = projects.filter(ran);
  if (match && others.length === 0) return match;
  const last = runs.at(-1);
  return {
    id: newID(),
    revision: newID(),
    updated: Math.max(...family.map(({ updated }) => updated)),
    name: `Earlier session: ${first?.title || "no prompt"}`,
    project: { version: 1, source: first?.source, model: last && settingOf(last.model), user_id: last?.user_id },
    shelf: {},
  };
}

/** A key for a local address with no scheme was remembered under https, though it was sent over http. */
function moveSecrets(baseURL: string): void {
  const [remembered, origin] = [secretsOf(originOf(`https://${baseURL}`)), originOf(baseURL)];
  if (!baseURL.includes("://") && remembered.remember && !secretsOf(origin).remember) changeSecrets(remembered, origin);
}

// biome-ignore lint/suspicious/noExplicitAny: the upgrade's transaction has the stores of both versions
export async function migrateFromVersion1(transaction: IDBPTransaction<any, any, "versionchange">): Promise<void> {
  async function entriesOf<Key, Value>(name: string): Promise<[Key, Value][]> {
    const store = transaction.objectStore(name);
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
    transaction.db.deleteObjectStore(name);
    return keys.map((key, i) => [key as Key, values[i]]);
  }
  const projects = (await entriesOf<string, OldProject>("projects")).map(([, old]) => documentOf(old));
  const sessions = (await entriesOf<string, OldSession>("sessions")).map(([, old]) => old);
  const pieces = await entriesOf<[session: string, position: number], RunEvent[]>("events");
  const files = await entriesOf<string, Uint8Array>("files");
  const memories = await entriesOf<string, string[]>("memories");

  const documents = new Set(projects);
  const parts: [PartKey, string | Uint8Array][] = [];
  for (const root of new Set(sessions.map(({ id, fork }) => fork?.root ?? id))) {
    const family = sessions.filter(({ id, fork }) => (fork?.root ?? id) === root);
    const own = pieces.filter(([[session]]) => family.some(({ id }) => id === session));
    const home = homeOf(
      family,
      own.flatMap(([, events]) => events),
      projects,
    );
    documents.add(home);
    for (const { editedState, ...session } of family) {
      parts.push([
        [home.id, "sessions", session.id],
        JSON.stringify({ ...session, editedState: JSON.stringify(editedState) }),
      ]);
    }
    for (const [[session, position], events] of own)
      parts.push([[home.id, "events", session, position], JSON.stringify(events)]);
  }

  for (const { project } of projects) moveSecrets(project.model?.base_url?.trim() ?? "");

  if (files.length + memories.length > 0) {
    const [sole, ...others] = projects.filter(({ untrusted }) => !untrusted);
    const name = "Earlier files and memories";
    const apart = { id: newID(), revision: newID(), updated: 1, name, project: { version: 1 }, shelf: {} };
    const home = sole && others.length === 0 ? sole : apart;
    documents.add(home);
    for (const [path, data] of files) parts.push([[home.id, "files", path], data]);
    for (const [user, notes] of memories) parts.push([[home.id, "memories", user], JSON.stringify(notes)]);
    if (home === apart)
      tell(
        `Each project now has files and memories of its own. Yours are in “${name}”: copy them into a project under Files.`,
      );
  }
  await Promise.all([
    ...[...documents].map((record) => transaction.objectStore("documents").put(JSON.stringify(record), record.id)),
    ...parts.map(([key, value]) => transaction.objectStore("parts").put(value, key as IDBValidKey)),
  ]);
}

/** Moves in the results that version 1 stored for an arm. Its key is made from its whole request, so they are this document's. */
export async function adoptResults(arm: string, results: Part<string>): Promise<void> {
  const name = "loupe-experiments";
  if (!(await indexedDB.databases()).some((database) => database.name === name)) return;
  const db = await openDB(name);
  const range = IDBKeyRange.bound([arm], [arm, []]);
  const [slots, trials] = await Promise.all([db.getAllKeys("trials", range), db.getAll("trials", range)]);
  await Promise.all(slots.map((slot, i) => results.set(JSON.stringify(slot), JSON.stringify(trials[i]))));
  if (results.isSaved) await db.delete("trials", range);
  db.close();
}
