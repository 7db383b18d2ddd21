// The ways in which a shared project arrives: in the address, or as a file.

import type { Project } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { tell } from "../../document/alerts";
import { dialog } from "../state/dialog";
import { loupe } from "../state/engine";
import { logDialog } from "../transfer/log";
import { openGuest } from "./guest";

async function open(name: string, read: () => Promise<unknown>): Promise<void> {
  try {
    await openGuest((await read()) as Project, { shared: true, untrusted: true });
  } catch (error) {
    tell(`${name} was not opened: ${messageOf(error)}.`);
  }
}

async function restore(file: File): Promise<void> {
  const restoring = import("../backup/backup").then(({ restoreBackup }) => restoreBackup(file));
  const lines = await restoring.catch((error) => [`${file.name} was not restored: ${messageOf(error)}.`]);
  tell(lines.join(" "), { label: "Show what is saved", take: () => (dialog.value = "saved") });
}

/** Restores a backup, opens a project file, and opens any other as a log. A file that is none is refused as what it resembles. */
export async function openFile(file: File): Promise<void> {
  if (/\.zip$/i.test(file.name)) return restore(file);
  const read = import("./file").then(({ readFile }) => readFile(file));
  const version = await read.then(
    (value) => (value as Partial<Project> | null)?.version,
    () => undefined,
  );
  if (typeof version !== "number" && !/^\s*\{\s*"version"\s*:\s*\d/.test(await file.slice(0, 100).text())) {
    const dropped = await loupe.importConversation(file);
    if (dropped.conversations.length > 0 || dropped.diagnostics[0]?.line) {
      logDialog.value = { dropped };
      return;
    }
  }
  return open(file.name, () => read);
}

async function openLink(): Promise<void> {
  const { hash, pathname, search } = location;
  if (!hash.startsWith("#p=")) return;
  await open("The link", async () => (await import("./link")).readLink(hash));
  // Left there, it would be opened over the visitor's changes at each reload.
  if (location.hash === hash) history.replaceState(null, "", pathname + search);
}

export function followSharedLinks(): Promise<void> {
  addEventListener("hashchange", openLink);
  return openLink();
}

/** Opens a file that is dropped on the page. Drop zones keep theirs, and the editor takes all but JSON, logs and backups as text. */
export function followDrops(): void {
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  const onDrop = (event: DragEvent) => {
    const [file, ...others] = event.dataTransfer?.files ?? [];
    const taken = /\.(jsonl?|ndjson|har|log|zip)$/i.test(file?.name ?? "") ? ".drop" : ".drop, .editor";
    if (!file || (event.target instanceof Element && event.target.closest(taken))) return;
    event.preventDefault();
    event.stopPropagation();
    if (others.length > 0) tell("Drop one project file or log at a time. Files for tools go under Files.");
    else void openFile(file);
  };
  addEventListener("drop", onDrop, { capture: true });
}
