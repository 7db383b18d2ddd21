import { fromByteArray } from "base64-js";
import type { Media } from "loupe";
import { useRef } from "preact/hooks";
import { current } from "../../document/library";
import { description } from "../state/description";
import { changeProject, mayRun, project } from "../state/project";
import { hasNewPrompt, isRunning, run, sendsMessagesAlone, stop } from "../state/run";
import { rewoundTo, standsAtFork, trace, windTo } from "../state/session";
import { FileButton } from "../ui/FileButton";
import { StartButton } from "../ui/StartButton";
import { readUpload } from "../ui/uploads";

const KINDS = ["image", "audio", "video"] as const;

async function attach(files: File[]): Promise<void> {
  const { attachments } = current.value;
  for (const file of files) {
    const data = await readUpload(file);
    if (!data) continue;
    const kind = KINDS.find((prefix) => file.type.startsWith(`${prefix}/`)) ?? "file";
    const media: Media = { kind, name: file.name, mime_type: file.type, data: fromByteArray(data) };
    attachments.value = [...attachments.value, media];
  }
}

/** While the session is wound back, a step is one through what has already happened. */
function step(): void {
  if (rewoundTo.value === undefined) void run({ step: true });
  else windTo(rewoundTo.value + 1);
}

/** What the buttons will do, where that is more than to send the prompt. */
function hint(): string | undefined {
  const { nextStep, latest } = trace.value;
  if (rewoundTo.value !== undefined) return "Step replays. Run goes on from the end.";
  if (nextStep || standsAtFork())
    return hasNewPrompt() ? "Run sends the new prompt from here." : "Run goes on to the end.";
  if (!project.value.prompt && description.value?.script?.prompt) return "Left empty, the prompt is the script's.";
  if (sendsMessagesAlone()) return "With no prompt, Run sends the logged request again.";
  return latest && "Run continues this session.";
}

export function Composer() {
  const box = useRef<HTMLTextAreaElement>(null);
  const { attachments } = current.value;
  trace.value.watch();
  const isPaused = trace.value.latest?.ending?.type === "RunPaused" && !trace.value.nextStep;
  // Not disabled outright, which would take the keyboard's focus between two steps.
  const stepWaits = isRunning.value || (isPaused && rewoundTo.value === undefined);

  function submit(event?: Event): void {
    event?.preventDefault();
    // The prompt stays, to be run again; selected, so that typing replaces it.
    if (document.activeElement === box.current) box.current?.select();
    void run();
  }

  return (
    <form class="composer" onSubmit={submit}>
      <div class="badges">
        {attachments.value.map((media, i) => (
          <button
            key={i}
            type="button"
            class="badge"
            aria-label={`Remove ${media.name}`}
            onClick={() => (attachments.value = attachments.value.toSpliced(i, 1))}
          >
            {media.name} ×
          </button>
        ))}
      </div>
      <textarea
        ref={box}
        aria-label="Prompt"
        rows={2}
        placeholder={description.value?.script?.prompt ?? "Ask for something that a tool can do"}
        value={project.value.prompt ?? ""}
        onInput={(event) => changeProject({ prompt: event.currentTarget.value || undefined })}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
      />
      <div class="row">
        <FileButton label="Attach" onFiles={attach} />
        <small>{hint()}</small>
        <button type="button" disabled={!mayRun.value} aria-disabled={stepWaits} onClick={() => stepWaits || step()}>
          Step
        </button>
        <StartButton label="Run" busy={isRunning.value} disabled={!mayRun.value} onStart={submit} onStop={stop} />
      </div>
    </form>
  );
}
