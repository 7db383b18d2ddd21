// The documents in this browser, and the one that this tab has open.
import { computed, effect, signal } from "@preact/signals";
import type { Model, RunEvent } from "loupe";
import { tell } from "./alerts";
import { announce, copyParts, onAnnounced, transact } from "./database";
import { Document, nameOf } from "./document";
import { tabCopyOfVersion1 } from "./migration";
import type { DocumentRecord } from "./records";
import { readSetting, writeSetting } from "./settings";
import { starterProject } from "./starters";
import { newestFirst, newID, parseExactly, patched } from "./values";

export const current = signal(new Document({ project: starterProject() }));

const stored = signal<DocumentRecord[]>([]);
/** Those that were left with changes which storage refused. They last as long as the tab. */
const unsaved = signal<Document[]>([]);

/** Every document that has been changed, newest first. */
export const documents = computed(() => {
  const held = [...unsaved.value, current.value].map(({ record }) => record.value).filter(({ updated }) => updated);
  return newestFirst(new Map([...stored.value, ...held].map((record) => [record.id, record])).values());
});

/** Reads the list of documents anew. */
export async function list(): Promise<void> {
  const texts = await transact((transaction) => transaction.objectStore("documents").getAll());
  if (texts) stored.value = texts.map(parseExactly<DocumentRecord>);
}

/** Opens what this tab had before a reload, or else the document that was changed last. */
export async function restoreDocument(): Promise<void> {
  await list();
  current.value = (await fromTabCopy()) ?? (await readDocument(documents.value[0]?.id)) ?? current.value;
  // The tab's own copy is written at once, so it survives a reload that comes before the save.
  effect(() => void writeSetting("sessionStorage", "document", current.value.storable(current.value.record.value)));
  effect(() => {
    const { record, events } = current.value.session.value;
    const { id, recorded, revision } = record.value;
    writeSetting("sessionStorage", "session", id);
    writeSetting("sessionStorage", "recording", recorded && !revision ? { session: id, events } : undefined);
  });
  onAnnounced((id, kind) => (kind ? id === current.value.id && current.value.refresh(kind) : followList()));
}

async function fromTabCopy(): Promise<Document | undefined> {
  const text = readSetting<string>("sessionStorage", "document");
  const own = text ? parseExactly<DocumentRecord>(text) : tabCopyOfVersion1();
  const saved = stored.value.find(({ id }) => id === own?.id);
  if (!own || (own.revision && !saved)) return undefined;
  const sessionID = readSetting<string>("sessionStorage", "session");
  const recording = readSetting<{ session: string; events: RunEvent[] }>("sessionStorage", "recording");
  const isAhead = own.updated > 0 && JSON.stringify(own.project) !== JSON.stringify(saved?.project);
  const record = isAhead ? own : (saved ?? own);
  const document = await new Document(record, recording?.session === sessionID ? recording?.events : undefined).load(
    sessionID,
  );
  if (isAhead && own.updated > (saved?.updated ?? 0)) document.amend({});
  return document;
}

async function followList(): Promise<void> {
  const { id, revision } = current.value.record.value;
  await list();
  if (!revision || id !== current.value.id || stored.value.some((record) => record.id === id)) return;
  tell("The open project was deleted in another tab.");
  await deleteDocument(id);
}

/** Loads a document without opening it. */
export async function readDocument(id: string | undefined): Promise<Document | undefined> {
  const held = [current.value, ...unsaved.value].find((document) => document.id === id);
  if (held) return held;
  await list(); // it may have been saved since, here or in another tab
  const record = stored.value.find((each) => each.id === id);
  return record && new Document(record).load();
}

/** Makes a document the open one. The one that it replaces stays under Saved, if it has been changed. */
export async function show(next: Document | undefined): Promise<void> {
  const left = current.value;
  if (!next || next === left) return;
  await left.settled();
  await list();
  const keeps = left.record.value.updated > 0 && !left.isSaved;
  unsaved.value = [...unsaved.value.filter((other) => other !== next), ...(keeps ? [left] : [])];
  current.value = next;
}

export const openDocument = async (id: string | undefined) => show(await readDocument(id));

/** The model that a new project takes over: the open one's, unless that was a stranger's choice. */
export function ownModel(): Model | undefined {
  const { project, untrusted } = current.value.record.value;
  return untrusted ? undefined : project.model;
}

export function newDocument(): Promise<void> {
  return show(new Document({ project: patched(starterProject(), { model: ownModel() }) }));
}

/** Stores a copy of all of a document, and opens that. */
export async function copyDocument(id: string): Promise<void> {
  const original = await readDocument(id);
  if (!original) return;
  await original.settled();
  const record = original.record.value;
  const copy = { ...record, id: newID(), updated: Date.now(), name: `${nameOf(record)} (copy)` };
  await original.write(async (transaction, from) => {
    await copyParts(transaction, from, copy.id);
    await transaction.objectStore("documents").put(original.storable(copy), copy.id);
  });
  await list();
  announce();
  await openDocument(copy.id);
}

export async function deleteDocument(id: string): Promise<void> {
  const document = await readDocument(id);
  await document?.delete();
  await list();
  announce();
  unsaved.value = unsaved.value.filter((other) => other !== document);
  if (document !== current.value) return;
  const next = documents.value.find((record) => record.id !== id);
  current.value = (await readDocument(next?.id)) ?? new Document({ project: starterProject() });
}
