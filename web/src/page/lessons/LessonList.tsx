import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import { projectID } from "../state/project";
import { isRunning } from "../state/run";
import { Dialog } from "../ui/Dialog";
import { faultOf, type Listing } from "./format";
import { listLessons } from "./library";
import { openLesson } from "./open";
import { ownCopy, scoreOf } from "./progress";

export function LessonList({ onClose }: { onClose(): void }) {
  const [lessons, setLessons] = useState<Listing[]>([]);
  const [failure, setFailure] = useState("");
  useEffect(() => void listLessons().then(setLessons, (error) => setFailure(messageOf(error))), []);

  async function open(name: string, button: HTMLElement): Promise<void> {
    const dialog = button.closest("dialog");
    await openLesson(name);
    dialog?.close();
  }

  return (
    <Dialog title="Lessons" onClose={onClose}>
      <p class="quiet">Each is in Go, Python and TypeScript, needs no key, and opens beside your own work.</p>
      {failure && (
        <p class="failure" role="alert">
          The list cannot be shown: {failure}.
        </p>
      )}
      <fieldset disabled={isRunning.value}>
        <ul class="records">
          {lessons.map(({ name, title }, i) => (
            <li key={name}>
              <button type="button" class="link name" onClick={(event) => open(name, event.currentTarget)}>
                {i + 1}. {title}
              </button>
              {ownCopy(name)?.id === projectID.value && <span class="badge">open</span>}
              <Standing name={name} />
            </li>
          ))}
        </ul>
      </fieldset>
      <p class="quiet">
        To follow an Agno tutorial with no network, paste its examples as Python and tick Sample data under Toolkits.
      </p>
    </Dialog>
  );
}

function Standing({ name }: { name: string }) {
  const lesson = ownCopy(name)?.project.lesson;
  if (!lesson || faultOf(lesson)) return null;
  const { done, all } = scoreOf(lesson);
  return <small>{done === all ? "✓ done" : `${done} of ${all} done`}</small>;
}
