import type { Changes } from "loupe";
import type { ComponentChildren } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Call, State, Turn } from "../../trace/model";
import { stateOf } from "../../trace/model";
import { ToolLikelihoods } from "../local/slots";
import { Code } from "../ui/Code";
import { duration } from "../ui/format";
import { isJSON, withSortedKeys } from "../ui/json-text";
import { lazy } from "../ui/lazy";
import { ShownLog } from "./context";

const EditCall = lazy(async () => (await import("../branches/forms")).EditCall);

const WIDTH = 60;

/** Whether two JSON objects say the same, in any order and spacing. */
function sameArguments(a: string, b: string): boolean {
  return a === b || (isJSON(a) && withSortedKeys(JSON.parse(a)) === withSortedKeys(JSON.parse(b)));
}

/** Its children are what happened during the call. */
export function CallView({ call, turn, children }: { call: Call; turn: Turn; children: ComponentChildren }) {
  turn.watch(); // a component with state is not redrawn for its parent's sake
  const { started, outcome, written } = call;
  const [editing, setEditing] = useState<"arguments" | "result">();
  const canFork = useContext(ShownLog).canFork && turn.reply !== undefined;
  return (
    <div class="call">
      <header>
        <h4>{call.name}</h4>
        {outcome?.cached && <span class="badge">from the cache</span>}
        {started && outcome && <span class="quiet figures">{duration(outcome.time - started.time)}</span>}
      </header>
      <Code text={written} width={WIDTH} />
      {started && !sameArguments(written, started.arguments_json) && (
        <div class="labelled" data-label="ran with">
          <Code text={started.arguments_json} width={WIDTH} />
        </div>
      )}
      {children}
      {outcome && <Outcome {...outcome} />}
      {outcome?.changes && call.before && <ChangeList changes={outcome.changes} {...call.before} />}
      <ToolLikelihoods turn={turn} call={turn.calls.indexOf(call)} />
      {canFork && (
        <div class="edits">
          <button type="button" class="link" onClick={() => setEditing("arguments")}>
            Edit arguments
          </button>
          {outcome && (
            <button type="button" class="link" onClick={() => setEditing("result")}>
              Edit result
            </button>
          )}
        </div>
      )}
      {canFork && editing && (
        <EditCall
          key={editing}
          call={call}
          replyAt={turn.replyAt}
          part={editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </div>
  );
}

/** What the model is told of a call. */
export function Outcome({ result, error }: { result?: string; error?: string }) {
  return error ? (
    <div class="labelled failed" data-label="error">
      <Code text={error} plain />
    </div>
  ) : (
    <div class="labelled" data-label="result">
      {result ? <Code text={result} width={WIDTH} /> : <span class="quiet">empty</span>}
    </div>
  );
}

function ChangeList({ changes, state, memories }: { changes: Changes; state: State; memories: string[] }) {
  const was = (key: string) => (Object.hasOwn(state, key) ? state[key] : "(unset)");
  const notes = changes.memories ?? memories;
  const lines = [
    ...Object.entries(stateOf(changes.set, changes.exact)).map(([key, json]) => `${key}: ${was(key)} → ${json}`),
    ...(changes.removed ?? []).map((key) => `${key}: ${was(key)} → (unset)`),
    ...notes.filter((note) => !memories.includes(note)).map((note) => `remembered: ${note}`),
    ...memories.filter((note) => !notes.includes(note)).map((note) => `forgot: ${note}`),
  ];
  return (
    <div class="labelled" data-label="session">
      <Code text={lines.join("\n")} plain />
    </div>
  );
}
