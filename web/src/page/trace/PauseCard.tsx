import type { Decision, Pending } from "loupe";
import { useState } from "preact/hooks";
import { resume } from "../state/run";
import { Code } from "../ui/Code";
import { submitting, TextField } from "../ui/fields";
import { SchemaForm } from "../ui/SchemaForm";

/** A step has no card: the Step button takes it. */
type Question = Pending & { kind: Exclude<Pending["kind"], "step"> };

const WAITS_FOR: Record<Question["kind"], string> = {
  confirmation: "waits for your approval",
  user_input: "waits for your input",
  external_execution: "runs elsewhere, and waits for its result",
  interrupted: "was interrupted, and may or may not have taken effect",
  stdin: "waits for a line of input",
};

/** Asks for the decision on one call. Each is answered by itself; the others stay paused. */
export function PauseCard({ pending, disabled }: { pending: Question; disabled: boolean }) {
  const [text, setText] = useState<string>();
  const { kind } = pending;
  const decide = (decision: Decision) => resume({ [pending.call_id]: decision });
  const reject = (
    <button type="button" onClick={() => decide({ approve: false, note: kind === "confirmation" ? text : undefined })}>
      Reject
    </button>
  );
  const submitText = submitting(() => decide({ result: text ?? "" }));
  return (
    <fieldset class="card question stack" disabled={disabled}>
      <legend>
        <code>{pending.name}</code> {WAITS_FOR[kind]}
      </legend>
      {kind !== "stdin" && <Code text={pending.arguments_json} />}
      {kind === "confirmation" && (
        <>
          <TextField label="Note" hint="It goes to the model if you reject the call." value={text} onChange={setText} />
          <div class="row">
            <button type="button" class="primary" onClick={() => decide({ approve: true })}>
              Approve
            </button>
            {reject}
          </div>
        </>
      )}
      {kind === "interrupted" && (
        <form class="stack" onSubmit={submitting(() => text && decide({ result: text }))}>
          <TextField label="Result" hint="If you know how it ended." rows={2} value={text} onChange={setText} />
          <div class="row">
            <button type="button" onClick={() => decide({ approve: false })}>
              Tell the model that the outcome is unknown
            </button>
            <button type="submit" disabled={!text}>
              Use this result
            </button>
            <button type="button" onClick={() => decide({ approve: true })}>
              Run it again
            </button>
          </div>
        </form>
      )}
      {kind === "user_input" && (
        <SchemaForm
          parameters={pending.parameters}
          initial={pending.arguments_json}
          only={pending.fields}
          onSubmit={(input_json) => decide({ input_json })}
        >
          <button type="submit" class="primary">
            Submit
          </button>
          {reject}
        </SchemaForm>
      )}
      {(kind === "external_execution" || kind === "stdin") && (
        <form class="stack" onSubmit={submitText}>
          {kind === "stdin" ? (
            <TextField
              label={(pending.arguments as { prompt?: string })?.prompt || "Input"}
              value={text}
              onChange={setText}
            />
          ) : (
            <TextField label="Result" rows={2} value={text} onChange={setText} />
          )}
          <div class="row">
            <button type="submit" class="primary">
              Submit
            </button>
            {kind !== "stdin" && reject}
          </div>
        </form>
      )}
    </fieldset>
  );
}
