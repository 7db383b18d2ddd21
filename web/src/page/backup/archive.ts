// The backup file: a ZIP archive with a numbered folder for each project.
//
//   loupe-backup.json   {"version": 1, "projects": 2}
//   1/project.json      an ordinary project file
//   1/work.json         its name, sessions, memories and results
//   1/files/…           its workspace
//   1/replaced/…        the earlier versions of its files
import { strFromU8, strToU8, type Unzipped, unzipSync, type Zippable, zipSync } from "fflate";
import { type Schema, validate } from "jsonschema";
import { messageOf } from "../../api/engine/messages";
import type { Snapshot } from "../../document/snapshot";
import { parseExactly } from "../../document/values";
import { traceOf } from "../../trace/model";
import { check, checkProject } from "../share/schema";

const VERSION = 1;
const MANIFEST = "loupe-backup.json";
const MAX_BYTES = 1 << 30;
const TOO_LARGE = "it holds more than the limit of 1 GB";
const FOLDERS = ["files", "replaced"] as const;

export function writeArchive(snapshots: Snapshot[]): Uint8Array<ArrayBuffer> {
  const json = (value: unknown) => strToU8(JSON.stringify(value));
  const entries: Record<string, Uint8Array> = { [MANIFEST]: json({ version: VERSION, projects: snapshots.length }) };
  for (const [i, snapshot] of snapshots.entries()) {
    const { project, ...record } = snapshot.record;
    const { sessions, memories, results } = snapshot;
    entries[`${i + 1}/project.json`] = json(project);
    entries[`${i + 1}/work.json`] = json({ record, sessions, memories, results });
    for (const folder of FOLDERS)
      for (const [path, data] of Object.entries(snapshot[folder])) entries[`${i + 1}/${folder}/${path}`] = data;
  }
  if (Object.values(entries).reduce((sum, { length }) => sum + length, 0) > MAX_BYTES) throw new Error(TOO_LARGE);
  return zipSync(entries as Zippable, { level: 1 }) as Uint8Array<ArrayBuffer>;
}

/** Each project of a backup, or why that one cannot be read. An error's message completes "It was not restored: …". */
export function readArchive(data: Uint8Array): (Snapshot | Error)[] {
  const entries = besideManifest(unzip(data));
  const { version, projects } = readJSON<{ version: number; projects: number }>(entries, MANIFEST, MANIFEST_RULES);
  if (version > VERSION) throw new Error(`it has version ${version}, which is newer than this Loupe can open`);
  if (!(projects <= Object.keys(entries).length)) throw new Error(`${MANIFEST} counts projects that it does not hold`);
  return Array.from({ length: projects }, (_, i) => {
    try {
      return readFolder(entries, i + 1);
    } catch (error) {
      return new Error(`project ${i + 1} is damaged (${messageOf(error)})`);
    }
  });
}

function unzip(data: Uint8Array): Unzipped {
  let size = 0;
  try {
    return unzipSync(data, {
      filter({ name, originalSize }) {
        size += originalSize;
        if (size > MAX_BYTES) throw new Error(TOO_LARGE);
        return !name.endsWith("/");
      },
    });
  } catch {
    throw new Error(size > MAX_BYTES ? TOO_LARGE : "it is not a ZIP archive, or is cut short");
  }
}

/** Safari unpacks a download, and a folder that is packed again has all its files one level down. */
function besideManifest(entries: Unzipped): Unzipped {
  const manifests = Object.keys(entries).filter((name) => `/${name}`.endsWith(`/${MANIFEST}`));
  const [topmost] = manifests.sort((a, b) => a.length - b.length);
  if (!topmost) throw new Error("it is a ZIP archive, but not a backup of Loupe's");
  return filesIn(entries, topmost.slice(0, -MANIFEST.length));
}

function filesIn(entries: Unzipped, folder: string): Unzipped {
  const within = Object.entries(entries).filter(([name]) => name.startsWith(folder));
  return Object.fromEntries(within.map(([name, data]) => [name.slice(folder.length), data]));
}

function readFolder(entries: Unzipped, number: number): Snapshot {
  const project = readJSON<unknown>(entries, `${number}/project.json`, {});
  checkProject(project);
  const { record, sessions, memories, results } = readJSON<Snapshot>(entries, `${number}/work.json`, WORK_RULES);
  for (const { events } of sessions) {
    check(events, "Recording", "events");
    traceOf(events.slice()); // events of the right form may still be in an impossible order
  }
  const { name, updated, shelf, shared } = record;
  const [files = {}, replaced = {}] = FOLDERS.map((folder) => filesIn(entries, `${number}/${folder}/`));
  return { record: { name, updated, project, shelf, shared }, sessions, memories, results, files, replaced };
}

function readJSON<Value>(entries: Unzipped, name: string, rules: Schema): Value {
  const data = entries[name];
  if (!data) throw new Error(`${name} is missing`);
  const value = parseExactly<Value>(strFromU8(data));
  const [fault] = validate(value, rules, { base: "file:///backup" }).errors;
  if (fault) throw new Error(`in ${name}, ${fault.path.join(".") || "the value"} ${fault.message}`);
  return value;
}

const [text, time] = [{ type: "string" }, { type: "number", minimum: 0, maximum: 8.64e15 }];
const object = (properties: Record<string, Schema>, ...required: string[]) => ({
  type: "object",
  properties,
  required,
});
const mapOf = (values: Schema) => ({ type: "object", additionalProperties: values });

const MANIFEST_RULES = object({ version: { type: "integer" }, projects: { type: "integer", minimum: 0 } }, "version");

const SESSION_RULES = object(
  {
    id: text,
    updated: time,
    title: text,
    prompt: text,
    editedState: text,
    source: object({ language: text, code: text }),
    fork: object({ root: text, at: { type: "integer" }, label: text, created: time }, "root", "at", "label"),
  },
  "id",
  "updated",
  "title",
);

const SHELF_RULES = object({ sources: mapOf(text), models: mapOf(object({ base_url: text, id: text })), prompt: text });

const WORK_RULES = object(
  {
    record: object({ name: text, updated: time, shelf: SHELF_RULES }, "updated", "shelf"),
    sessions: { type: "array", items: object({ record: SESSION_RULES }, "record", "events") },
    memories: mapOf({ type: "array", items: text }),
    results: mapOf(text),
  },
  "record",
  "sessions",
  "memories",
  "results",
);
