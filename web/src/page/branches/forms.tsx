// The ways to fork a session.

import type { RunStarted } from "loupe";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Call } from "../../trace/model";
import { resume, send } from "../state/run";
import { session } from "../state/session";
import { Field, submitting } from "../ui/fields";
import { cutAt, isInsideTool, withCallEdited } from "./edits";
import { fork } from "./fork";

export function ForkHere({ end }: { end: number }) {
  return (
    <button type="button" class="link" onClick={() => fork(cutAt(session.value.events, end), "from the middle")}>
      Fork here
    </button>
  );
}

interface CallProps {
  call: Call;
  replyAt: number;
  part: "arguments" | "result";
  onClose(): void;
}

export function EditCall({ call, replyAt, part, onClose }: CallProps) {
  async function apply(text: string): Promise<void> {
    const edit = part === "result" ? { result: text } : { arguments: text };
    await fork(withCallEdited(session.value.events, replyAt, call.id, edit), `${part} of ${call.name} edited`);
    await resume();
  }
  if (isInsideTool(session.value.events, replyAt)) {
    return (
      <p class="notice" role="status">
        A tool's own code made this run, and would make it anew in a fork. Edit that tool's arguments or result instead.
      </p>
    );
  }
  const initial = part === "result" ? (call.outcome?.result ?? call.outcome?.error ?? "") : call.written;
  return <EditForm label={`New ${part}`} initial={initial} onApply={apply} onClose={onClose} />;
}

export function EditPrompt({ start, startAt, onClose }: { start: RunStarted; startAt: number; onClose(): void }) {
  async function apply(prompt: string): Promise<void> {
    await fork(session.value.events.slice(0, startAt), "prompt edited");
    await send({ ...start, prompt });
  }
  return <EditForm label="New prompt" initial={start.prompt} onApply={apply} onClose={onClose} />;
}

interface FormProps {
  label: string;
  initial: string;
  onApply(text: string): void;
  onClose(): void;
}

function EditForm({ label, initial, onApply, onClose }: FormProps) {
  const [text, setText] = useState(initial);
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => box.current?.focus(), []);
  return (
    <form class="card question stack" onSubmit={submitting(() => onApply(text))}>
      <Field label={label} hint="The run goes on in a new branch, and this one is kept.">
        {(attributes) => (
          <textarea
            {...attributes}
            ref={box}
            class="mono"
            rows={3}
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        )}
      </Field>
      <div class="row">
        <button type="submit" class="primary">
          Fork and continue
        </button>
        <button type="button" onClick={onClose}>
          Cancel
        </button>
      </div>
    </form>
  );
}
