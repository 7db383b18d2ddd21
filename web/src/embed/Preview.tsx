// An example as it was recorded, drawn with no engine or editor.

import { useMemo, useState } from "preact/hooks";
import type { Admitted } from "../page/share/admit";
import { Code } from "../page/ui/Code";
import { type Call, type Remark, Run, Turn, traceOf } from "../trace/model";
import { Answer } from "./Answer";

interface Props extends Admitted {
  start(andRun: boolean): Promise<void>;
}

export function Preview({ project, recording = [], warning, start }: Props) {
  const [state, setState] = useState<"loading" | "failed">();
  const { runs } = useMemo(() => traceOf(recording), [recording]);
  const schema = recording.find((event) => event.type === "ModelRequestStarted")?.tools_json;
  const model = runs[0]?.model;
  // A project that would contact a server first shows which, and asks.
  const selfContained = !project.model && !project.mcp_servers?.length;

  function begin(andRun: boolean): void {
    if (state) return;
    setState("loading");
    start(andRun).catch(() => setState("failed"));
  }

  return (
    <main class="preview">
      <header class="row">
        <img src="icon.svg" alt="" width="18" height="18" />
        <h1>Loupe</h1>
        <output class="quiet">{state === "loading" && "Loading…"}</output>
        <button type="button" class={selfContained ? undefined : "primary"} onClick={() => begin(false)}>
          {selfContained ? "Edit" : "Edit and run"}
        </button>
        {selfContained && (
          <button type="button" class="primary" onClick={() => begin(true)}>
            Run this code
          </button>
        )}
      </header>
      {state === "failed" && (
        <p class="failure" role="alert">
          The playground could not be downloaded. Check the connection, then{" "}
          <button type="button" class="link" onClick={() => location.reload()}>
            reset the example
          </button>
          .
        </p>
      )}
      <div class="halves">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
        <section aria-label="Source" tabIndex={0}>
          {/* biome-ignore lint/a11y: a shortcut to Edit, for those who try to type in the source */}
          <div onClick={() => getSelection()?.isCollapsed && begin(false)}>
            <Code text={project.source?.code ?? ""} plain />
          </div>
          {schema && (
            <details>
              <summary>The schema that the model was sent</summary>
              <Code text={schema} />
            </details>
          )}
        </section>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
        <section aria-label="Trace" tabIndex={0}>
          <p class="quiet">
            {model
              ? `Recorded run, with ${model.simulated ? "the demo model (simulated)" : model.id}`
              : "No recorded run"}
          </p>
          {warning && <p class="failure">{warning}</p>}
          {runs.length === 0 && project.prompt && <p class="asked">{project.prompt}</p>}
          <Steps items={runs} />
        </section>
      </div>
    </main>
  );
}

function Steps({ items }: { items: (Run | Turn | Remark)[] }) {
  return (
    <>
      {items.map((item, i) => {
        if (item instanceof Run) return <RecordedRun key={i} run={item} />;
        if (item instanceof Turn) return <RecordedTurn key={i} turn={item} />;
        if ("text" in item) return <Code key={i} text={item.text} plain />;
        return (
          <p key={i} class={item.type === "RunError" ? "failure" : "quiet"}>
            {"message" in item ? item.message : "Stopped."}
          </p>
        );
      })}
    </>
  );
}

function RecordedRun({ run: { start, items, ending, turn } }: { run: Run }) {
  return (
    <div class="stack">
      {start && (
        <p class="asked">{start.parent_run_id && start.agent ? `${start.agent}: ${start.prompt}` : start.prompt}</p>
      )}
      <Steps items={items} />
      {ending?.type === "RunCompleted" && ending.content !== turn?.text && <Answer text={ending.content} />}
      {ending?.type === "RunPaused" && (
        <p class="quiet">Paused at {ending.pending.map(({ name }) => name).join(", ")}.</p>
      )}
      {(ending?.type === "RunError" || ending?.type === "RunCancelled") && <Steps items={[ending]} />}
    </div>
  );
}

function RecordedTurn({ turn }: { turn: Turn }) {
  return (
    <>
      <h2 class="quiet">Turn {turn.number}</h2>
      <Steps items={turn.remarks} />
      {turn.text && <Answer text={turn.text} />}
      {turn.calls.map((call, i) => (
        <RecordedCall key={i} call={call} />
      ))}
    </>
  );
}

function RecordedCall({ call: { name, written, items, outcome } }: { call: Call }) {
  return (
    <div class="card stack">
      <code>
        <b>{name}</b>({written})
      </code>
      <Steps items={items} />
      {outcome?.error ? (
        <p class="failure">{outcome.error}</p>
      ) : (
        outcome && <Code text={outcome.result ?? ""} width={40} />
      )}
    </div>
  );
}
