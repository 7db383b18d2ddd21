import type { Media } from "loupe";
import { useRef } from "preact/hooks";
import { current } from "../../document/library";
import { description } from "../state/description";
import { changeProject, mayRun, project } from "../state/project";
import { isRunning, run, sendsMessagesAlone, stop } from "../state/run";
import { standsAtFork, trace } from "../state/session";
import { FileButton } from "../ui/FileButton";
import { readUpload } from "../ui/uploads";

const KINDS = ["image", "audio", "video"] as const;

function base64Of(data: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < data.length; at += 8192) binary += String.fromCharCode(...data.subarray(at, at + 8192));
  return btoa(binary);
}

async function attach(files: File[]): Promise<void> {
  const { attachments } = current.value;
  for (const file of files) {
    const data = await readUpload(file);
    if (!data) continue;
    const kind = KINDS.find((prefix) => file.type.startsWith(`${prefix}/`)) ?? "file";
    const media: Media = { kind, name: file.name, mime_type: file.type, data: base64Of(data) };
    attachments.value = [...attachments.value, media];
  }
}

export function Composer() {
  const box = useRef<HTMLTextAreaElement>(null);
  const { attachments } = current.value;
  const { nextStep, latest } = trace.value;
  trace.value.watch();

  const fromScript = !project.value.prompt && description.value?.script?.prompt;
  const midway = nextStep !== undefined || standsAtFork();
  const hint = midway
    ? "Run goes on to the end."
    : fromScript
      ? "Left empty, the prompt is the script's."
      : sendsMessagesAlone()
        ? "With no prompt, Run sends the logged request again."
        : latest && "Run continues this session.";
  // Not disabled outright, which would take the keyboard's focus between two steps.
  const stepWaits = isRunning.value || (!midway && latest?.ending?.type === "RunPaused");

  function submit(event: Event): void {
    event.preventDefault();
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
        <small>{hint}</small>
        <button
          type="button"
          disabled={!mayRun.value}
          aria-disabled={stepWaits}
          onClick={() => stepWaits || run({ step: true })}
        >
          Step
        </button>
        <button type="button" class="primary" disabled={!mayRun.value} onClick={isRunning.value ? stop : submit}>
          {isRunning.value ? "Stop" : "Run"}
        </button>
      </div>
    </form>
  );
}
