import { signal } from "@preact/signals";
import { announce, onAnnounced, withDatabase } from "../storage/database";
import { tell } from "./alerts";

export const MAX_FILE_BYTES = 50 << 20;

export const files = signal<Record<string, Uint8Array>>({});

/** The files that could not be stored, which reading the store must not make vanish. */
const unsaved = new Map<string, Uint8Array>();

export async function restoreWorkspace(): Promise<void> {
  onAnnounced("files", readFiles);
  await readFiles();
}

async function readFiles(): Promise<void> {
  await withDatabase(async (db) => {
    const { store } = db.transaction("files");
    const [paths, contents] = await Promise.all([store.getAllKeys(), store.getAll()]);
    const stored = paths.map((path, i) => [path, contents[i]]);
    if (stored.length + Object.keys(files.value).length > 0) files.value = Object.fromEntries([...stored, ...unsaved]);
  });
}

/** Writes a file, or with no data removes it. */
export async function setFile(path: string, data: Uint8Array | undefined): Promise<void> {
  const { [path]: _, ...others } = files.value;
  files.value = data ? { ...others, [path]: data } : others;
  if (data) unsaved.set(path, data);
  else unsaved.delete(path);
  await withDatabase(async (db) => {
    await (data ? db.put("files", data, path) : db.delete("files", path));
    if (unsaved.get(path) === data) unsaved.delete(path);
    announce("files");
  });
}

/** Returns the file's bytes, or tells the user why not. */
export async function readUpload(file: File): Promise<Uint8Array | undefined> {
  if (file.size > MAX_FILE_BYTES) {
    tell(`${file.name} is larger than the limit of 50 MB, so it was not added.`);
    return undefined;
  }
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    tell(`${file.name} could not be read. If it is a folder, add the files inside it.`);
    return undefined;
  }
}

export async function addFiles(uploads: Iterable<File>): Promise<void> {
  for (const file of [...uploads]) {
    if (Object.hasOwn(files.value, file.name) && !confirm(`Replace ${file.name}?`)) continue;
    const data = await readUpload(file);
    if (data) await setFile(file.name, data);
  }
}
