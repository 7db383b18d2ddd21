// Saves all projects as one file, and restores them. Each returns what the user is to be told.
import { announce } from "../../document/database";
import { nameOf } from "../../document/document";
import { documents, list, readDocument } from "../../document/library";
import { askToPersist } from "../../document/persistence";
import { enteredKeys } from "../../document/secrets";
import { type Snapshot, snapshotOf, storeSnapshot } from "../../document/snapshot";
import { download } from "../ui/exits";
import { counted } from "../ui/format";
import { withSortedKeys } from "../ui/json-text";
import { readArchive, writeArchive } from "./archive";
import { type Scrubbed, scrub } from "./scrub";

async function scrubbedProjects(): Promise<Scrubbed[]> {
  const all: Scrubbed[] = [];
  for (const { id, keptKeys = [] } of documents.value) {
    const document = await readDocument(id);
    if (document) all.push(scrub(await snapshotOf(document), [...enteredKeys(), ...keptKeys]));
  }
  return all;
}

export async function saveBackup(): Promise<string[]> {
  const all = await scrubbedProjects();
  const name = `loupe-backup-${new Date().toISOString().slice(0, 10)}.zip`;
  download(name, writeArchive(all.map(({ snapshot }) => snapshot)), "application/zip");
  return [
    `${name} holds ${counted(all.length, "project")}.`,
    ...all.flatMap(({ snapshot, changes }) =>
      changes.map((change) => `A key was found in “${nameOf(snapshot.record)}”, so in the backup ${change}.`),
    ),
  ];
}

const RESTORED = " (restored)";

/** Only adds. A project that is here already is passed over, and one that differs is added beside it. */
export async function restoreBackup(file: Blob): Promise<string[]> {
  const read = readArchive(new Uint8Array(await file.arrayBuffer()));
  const present = (await scrubbedProjects()).map(({ snapshot }) => snapshot);
  const names = new Set(present.map(({ record }) => nameOf(record)));
  const faults: string[] = [];
  let [added, known] = [0, 0];
  for (const item of read) {
    if (item instanceof Error) faults.push(item.message);
    else if (present.some((other) => isSameWork(item, other))) known++;
    else {
      const title = nameOf(item.record);
      const record = names.has(title) ? { ...item.record, name: title + RESTORED } : item.record;
      if (await storeSnapshot({ ...item, record })) added++;
      else faults.push(`the browser would not store “${title}”`);
    }
  }
  await list();
  announce();
  if (added > 0) askToPersist();
  return [
    `Restored ${counted(added, "project")}.${known > 0 ? ` ${known} of the backup's ${known === 1 ? "was" : "were"} here already.` : ""}`,
    ...faults.map((fault) => `Not restored: ${fault}.`),
  ];
}

function isSameWork(a: Snapshot, b: Snapshot): boolean {
  const written = ({ record, sessions, memories, results }: Snapshot) =>
    withSortedKeys([nameOf(record).replace(RESTORED, ""), record.shelf, sessions, memories, results]);
  const sameFiles = (kind: "files" | "replaced") =>
    Object.keys(a[kind]).length === Object.keys(b[kind]).length &&
    Object.entries(a[kind]).every(([name, data]) => {
      const other = b[kind][name];
      return other?.length === data.length && data.every((byte, i) => byte === other[i]);
    });
  return (
    JSON.stringify(a.record.project) === JSON.stringify(b.record.project) &&
    written(a) === written(b) &&
    sameFiles("files") &&
    sameFiles("replaced")
  );
}
