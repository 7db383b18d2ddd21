import type { RunCompleted } from "loupe";
import { useContext, useState } from "preact/hooks";
import { type Remark, Run, Turn } from "../../trace/model";
import { ConnectionTest } from "../endpoint/ConnectionTest";
import { wasLocal } from "../local/model";
import { mayRun, project } from "../state/project";
import { isRunning, resume, sourceToResume } from "../state/run";
import { standsAtFork } from "../state/session";
import { Code } from "../ui/Code";
import { counted, duration } from "../ui/format";
import { lazy } from "../ui/lazy";
import { ShownLog } from "./context";
import { Markdown } from "./Markdown";
import { PauseCard } from "./PauseCard";
import { Attachment, EarlierMessages, FetchRecord, StartingSession } from "./RunInputs";
import { TurnView } from "./TurnView";

const EditPrompt = lazy(async () => (await import("../branches/forms")).EditPrompt);

/** Of a longer run, only the end is drawn until the reader asks for the rest. */
const MOST_ITEMS = 40;
/** A short end, since a fast run lays all of it out again in every frame. */
const END_ITEMS = 9;

/** Only the latest outermost run can be continued. */
export function RunView({ run, isLatest = false }: { run: Run; isLatest?: boolean }) {
  run.watch();
  const [whole, setWhole] = useState(false);
  const { start, items, ending } = run;
  const skipped = whole || items.length <= MOST_ITEMS ? 0 : items.length - END_ITEMS;
  const [editing, setEditing] = useState(false);
  const { canFork } = useContext(ShownLog);
  return (
    <article class="run">
      {start?.messages && <EarlierMessages messages={start.messages} />}
      {start && (start.prompt || start.media || !(start.messages || start.model.imported)) && (
        <header class="prompt">
          {start.parent_run_id && <span class="badge">{start.agent || "nested run"}</span>}
          {start.model.imported && <span class="badge">imported</span>}
          <p>{start.prompt}</p>
          {start.media?.map((media, i) => (
            <Attachment key={i} media={media} />
          ))}
          {canFork && !start.parent_run_id && (
            <div class="edits">
              <button type="button" class="link" onClick={() => setEditing(true)}>
                Edit prompt
              </button>
            </div>
          )}
        </header>
      )}
      {start && !start.member && <StartingSession start={start} />}
      {start && canFork && editing && (
        <EditPrompt start={start} startAt={run.startAt} onClose={() => setEditing(false)} />
      )}
      {skipped > 0 && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          Show {counted(skipped, "earlier step")}
        </button>
      )}
      <Items items={items} from={skipped} />
      {ending?.type === "RunCompleted" && !run.model?.imported && <Completion run={run} ending={ending} />}
      {(ending?.type === "RunError" || ending?.type === "RunCancelled") && <RemarkView remark={ending} />}
      {ending?.type === "RunPaused" && !isLatest && !start?.parent_run_id && <p class="quiet">Left paused.</p>}
      {isLatest && <WaysOn run={run} />}
    </article>
  );
}

/** The ways in which the latest run can go on: the questions of a pause, or a button to continue. */
export function WaysOn({ run }: { run: Run }) {
  run.watch();
  const { ending } = run;
  const canContinue = !isRunning.value && mayRun.value;
  return (
    <>
      {ending?.type === "RunPaused" &&
        ending.pending.map(
          ({ kind, ...pending }) =>
            kind !== "step" && (
              <PauseCard key={pending.call_id} pending={{ ...pending, kind }} disabled={!canContinue} />
            ),
        )}
      {canContinue && ending?.type !== "RunCompleted" && <SourceNote />}
      {canContinue && ending?.type !== "RunCompleted" && ending?.type !== "RunPaused" && (
        <div class="row">
          {!ending && (
            <span class="quiet">
              {standsAtFork()
                ? "The branch begins here. Change the source or the settings first, if you like."
                : run.model?.imported
                  ? "The log ends here."
                  : "This run was interrupted."}
            </span>
          )}
          <button type="button" onClick={() => resume()}>
            {ending?.type === "RunError" ? "Try again" : "Continue"}
          </button>
          {ending?.type === "RunError" && ending.model_failed && !run.model?.simulated && !wasLocal(run) && (
            <ConnectionTest label="Find the cause" />
          )}
        </div>
      )}
    </>
  );
}

function SourceNote() {
  if (sourceToResume()?.code === project.value.source?.code) return null;
  return <p class="notice">The source has changed. This run goes on with the one that it stopped in.</p>;
}

function Items({ items, from = 0 }: { items: (Turn | Run | Remark)[]; from?: number }) {
  return (
    <>
      {items.slice(from).map((item, i) => {
        if (item instanceof Turn) return <TurnView key={from + i} turn={item} Items={Items} />;
        if (item instanceof Run) return <RunView key={from + i} run={item} />;
        return <RemarkView key={from + i} remark={item} />;
      })}
    </>
  );
}

function RemarkView({ remark }: { remark: Remark }) {
  switch (remark.type) {
    case "Notice":
      return <p class="notice">{remark.message}</p>;
    case "RunError":
      return (
        <p class="failure">
          <b>The run failed:</b> {remark.message}
        </p>
      );
    case "Recorded":
      return <FetchRecord record={remark} />;
    case "RunCancelled":
      return <p class="quiet">Stopped.</p>;
    default:
      return (
        <div class={remark.type === "Debug" ? "printed debug" : "printed"}>
          <Code text={remark.text} plain />
        </div>
      );
  }
}

function Completion({ run, ending: { content, usage, time } }: { run: Run; ending: RunCompleted }) {
  const tokens = usage.input + usage.output > 0 ? ` · ${usage.input} → ${usage.output} tokens` : "";
  return (
    <>
      {/* A tool's result may be the answer, or part of it. */}
      {content !== run.turn?.text && (
        <div class="answer">
          <span class="badge">answer</span>
          {run.turn?.sent.settings?.output_schema ? <Code text={content} /> : <Markdown text={content} complete />}
        </div>
      )}
      <p class="quiet">
        Completed in {duration(time - (run.start?.time ?? time))}
        {tokens}
        {run.model?.simulated && " (simulated)"}
      </p>
    </>
  );
}
