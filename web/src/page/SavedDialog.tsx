import type { ComponentChildren } from "preact";
import { nameOf } from "../document/document";
import { copyDocument, current, deleteDocument, documents, newDocument, openDocument } from "../document/library";
import type { Revised } from "../document/records";
import { newestFirst } from "../document/values";
import { OfflinePanel } from "../offline/OfflinePanel";
import { BackupPanel } from "./backup/BackupPanel";
import { titleOf } from "./branches/names";
import { dialog } from "./state/dialog";
import { isRunning } from "./state/run";
import { session } from "./state/session";
import { Dialog } from "./ui/Dialog";
import { moment } from "./ui/format";

export function SavedDialog({ onClose }: { onClose(): void }) {
  const andClose = (opening: unknown) => void Promise.resolve(opening).then(onClose);
  const document = current.value;
  return (
    <Dialog title="Saved in this browser" onClose={onClose}>
      <Records
        title="Projects"
        records={documents.value}
        currentID={document.id}
        titleOf={(record) => nameOf(record)}
        onOpen={(id) => andClose(openDocument(id))}
        onCopy={(id) => andClose(copyDocument(id))}
        onDelete={deleteDocument}
      >
        <button type="button" onClick={() => andClose(newDocument())}>
          New project
        </button>
        <button type="button" aria-haspopup="dialog" onClick={() => (dialog.value = "paste")}>
          Paste your code
        </button>
        <small>Each has its own sessions, files, memories and results.</small>
      </Records>
      <Records
        title="Sessions of the open project"
        records={newestFirst(document.sessions.all.values())}
        currentID={session.value.id}
        titleOf={titleOf}
        onOpen={(id) => andClose(document.openSession(id))}
        onDelete={(id) => document.deleteSession(id)}
      >
        <button type="button" onClick={() => andClose(document.newSession())}>
          New session
        </button>
      </Records>
      <BackupPanel />
      <OfflinePanel />
      <small>
        <a href="licences.txt" target="_blank" rel="noopener">
          Licences of what this site bundles
        </a>
      </small>
    </Dialog>
  );
}

interface RecordsProps<Item> {
  title: string;
  records: Item[];
  currentID: string;
  titleOf(record: Item): string;
  onOpen(id: string): void;
  onCopy?(id: string): void;
  onDelete(id: string): void;
  children: ComponentChildren;
}

function Records<Item extends Revised>(props: RecordsProps<Item>) {
  const { title, records, currentID, titleOf, onOpen, onCopy, onDelete, children } = props;
  return (
    <fieldset class="stack" disabled={isRunning.value}>
      <legend>{title}</legend>
      {records.length === 0 && <p class="quiet">None yet. They are saved as you work.</p>}
      <ul class="records">
        {records.map((record) => (
          <li key={record.id}>
            <button type="button" class="link name" onClick={() => onOpen(record.id)}>
              {titleOf(record)}
            </button>
            {record.id === currentID && <span class="badge">open</span>}
            <small>{moment(record.updated)}</small>
            {onCopy && (
              <button type="button" aria-label={`Copy ${titleOf(record)}`} onClick={() => onCopy(record.id)}>
                Copy
              </button>
            )}
            <button
              type="button"
              aria-label={`Delete ${titleOf(record)}`}
              onClick={() => confirm(`Delete “${titleOf(record)}” and all that it holds?`) && onDelete(record.id)}
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
      <div class="row">{children}</div>
    </fieldset>
  );
}
