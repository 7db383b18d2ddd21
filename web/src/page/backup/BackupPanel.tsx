import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { documents } from "../../document/library";
import { isPersistent } from "../../document/persistence";
import { isRunning } from "../state/run";
import { FileButton } from "../ui/FileButton";
import { restoreBackup, saveBackup } from "./backup";

export function BackupPanel() {
  const [persistent, setPersistent] = useState(false);
  const [busy, setBusy] = useState(false);
  const [told, setTold] = useState<{ lines: string[]; failed?: boolean }>();
  useEffect(() => void isPersistent().then(setPersistent), [told]);

  async function attempt(work: () => Promise<string[]>, failure: string): Promise<void> {
    if (busy) return;
    setBusy(true);
    try {
      setTold({ lines: await work() });
    } catch (error) {
      setTold({ lines: [`${failure}: ${messageOf(error)}.`], failed: true });
    }
    setBusy(false);
  }

  async function restore(files: File[]): Promise<void> {
    for (const file of files) await attempt(() => restoreBackup(file), `${file.name} was not restored`);
  }

  return (
    <fieldset class="stack" disabled={isRunning.value}>
      <legend>Backup</legend>
      <p class="quiet">
        {persistent
          ? "This browser has agreed to keep your projects until you clear its data."
          : "This browser may clear your projects to make room, and Safari does after seven days without a visit."}{" "}
        A backup is one file with all of them and no keys. Restoring one replaces nothing.
      </p>
      <div class="row">
        <button
          type="button"
          disabled={documents.value.length === 0}
          onClick={() => attempt(saveBackup, "No backup was made")}
        >
          Save a backup
        </button>
        <FileButton label="Restore a backup" onFiles={restore} />
      </div>
      <output class="stack">
        {(busy ? ["Working…"] : told?.lines)?.map((line, i) => (
          <span key={i} class={busy ? "quiet" : told?.failed ? "failure" : i > 0 ? "notice" : undefined}>
            {line}
          </span>
        ))}
      </output>
    </fieldset>
  );
}
