import type { ComponentChildren } from "preact";
import { deleteProject, openProject, projectID, savedProjects } from "./state/project";
import { isRunning } from "./state/run";
import { deleteSession, newSession, openSession, savedSessions, session } from "./state/session";
import type { Shared, StoredProject } from "./storage/database";
import { Dialog } from "./ui/Dialog";
import { moment } from "./ui/format";
import { lazy } from "./ui/lazy";

const Offline = lazy(async () => (await import("../offline/OfflinePanel")).OfflinePanel);

/** A project has no name, so it goes by its first functions. */
function titleOf({ project }: StoredProject): string {
  if (typeof project.lesson?.title === "string") return `Lesson: ${project.lesson.title}`;
  const names = [...(project.source?.code ?? "").matchAll(/^(?:func|def|async def) (\w+)/gm)].map((match) => match[1]);
  return names.slice(0, 3).join(", ") || "No functions";
}

export function SavedDialog({ onClose }: { onClose(): void }) {
  const andClose = (opening: unknown) => void Promise.resolve(opening).then(onClose);
  return (
    <Dialog title="Saved in this browser" onClose={onClose}>
      <Shelf
        title="Sessions"
        records={savedSessions.value}
        currentID={session.value.record.id}
        titleOf={({ title }) => title || "No prompt"}
        onOpen={({ id }) => andClose(openSession(id))}
        onDelete={deleteSession}
      >
        <button type="button" onClick={() => andClose(newSession())}>
          New session
        </button>
      </Shelf>
      <Shelf
        title="Projects"
        records={savedProjects.value}
        currentID={projectID.value}
        titleOf={titleOf}
        onOpen={(stored) => andClose(openProject(stored))}
        onDelete={deleteProject}
      >
        <button type="button" onClick={() => andClose(openProject().then(newSession))}>
          New project
        </button>
      </Shelf>
      <Offline />
      <small>
        <a href="licences.txt" target="_blank" rel="noopener">
          Licences of what this site bundles
        </a>
      </small>
    </Dialog>
  );
}

interface ShelfProps<Item> {
  title: string;
  records: Item[];
  currentID: string;
  titleOf(record: Item): string;
  onOpen(record: Item): void;
  onDelete(id: string): void;
  children: ComponentChildren;
}

function Shelf<Item extends Shared>({
  title,
  records,
  currentID,
  titleOf,
  onOpen,
  onDelete,
  children,
}: ShelfProps<Item>) {
  return (
    <fieldset class="stack" disabled={isRunning.value}>
      <legend>{title}</legend>
      {records.length === 0 && <p class="quiet">None yet. They are saved as you work.</p>}
      <ul class="records">
        {records.map((record) => (
          <li key={record.id}>
            <button type="button" class="link name" onClick={() => onOpen(record)}>
              {titleOf(record)}
            </button>
            {record.id === currentID && <span class="badge">open</span>}
            <small>{moment(record.updated)}</small>
            <button
              type="button"
              aria-label={`Delete ${titleOf(record)}`}
              onClick={() => confirm(`Delete “${titleOf(record)}”?`) && onDelete(record.id)}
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
