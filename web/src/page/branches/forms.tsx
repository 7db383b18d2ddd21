// The ways to fork a session.

import type { RunStarted } from "loupe";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Call } from "../../trace/model";
import { loupe } from "../state/engine";
import { resume, send } from "../state/run";
import { Field, submitting } from "../ui/fields";
import { fork } from "./fork";

export function ForkHere({ end }: { end: number }) {
  return (
    <button type="button" class="link" onClick={() => fork("from the middle", (events) => loupe.fork(events, { end }))}>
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
    const edit = { reply: replyAt, call_id: call.id, [part]: text };
    if (await fork(`${part} of ${call.name} edited`, (events) => loupe.fork(events, edit))) await resume();
  }
  const initial = part === "result" ? (call.outcome?.result ?? call.outcome?.error ?? "") : call.written;
  return <EditForm label={`New ${part}`} initial={initial} onApply={apply} onClose={onClose} />;
}

export function EditPrompt({ start, startAt, onClose }: { start: RunStarted; startAt: number; onClose(): void }) {
  async function apply(prompt: string): Promise<void> {
    if (await fork("prompt edited", async (events) => events.slice(0, startAt))) await send({ ...start, prompt });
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
