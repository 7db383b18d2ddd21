import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { embedded } from "../../document/embedded";
import { current } from "../../document/library";
import { type Trace, traceOf } from "../../trace/model";
import { branchesOf } from "../branches/names";
import { RealModelOffer } from "../local/slots";
import { originQuestions } from "../state/access";
import { modelQuestion } from "../state/manual";
import { mayRun, project } from "../state/project";
import { isRunning } from "../state/run";
import { rewoundTo, session, shownTrace, trace } from "../state/session";
import { logDialog } from "../transfer/log";
import { counted } from "../ui/format";
import { lazy } from "../ui/lazy";
import { ManualLink } from "../ui/ManualLink";
import { Switch } from "../ui/Switch";
import { RECORDED_RUN } from "../welcome/recorded-run";
import { showsRecordedRun, showsWelcome } from "../welcome/state";
import { ShownLog } from "./context";
import { Diagram } from "./Diagram";
import { chooseLayout, layout, layouts } from "./layout";
import { RunView, WaysOn } from "./RunView";
import { Scroller } from "./Scroller";
import { Timeline } from "./Timeline";

const BranchBar = lazy(async () => (await import("../branches/BranchBar")).BranchBar);
const ModelForm = lazy(async () => (await import("./ModelForm")).ModelForm);

/** Of a longer session, only the last runs are drawn until the reader asks for more. */
const RUNS_AT_ONCE = 40;

const hasBranches = computed(() => branchesOf(session.value.root).length > 1);
/** Listing a server's tools, or a call by hand, may ask about an origin outside any run. */
const isAsking = computed(() => originQuestions.value.length > 0);

export function TracePane() {
  trace.value.watch();
  const hasRuns = trace.value.runs.length > 0;
  return (
    <section class="pane trace" aria-labelledby="trace-title">
      <header>
        <h2 id="trace-title">Trace</h2>
        <Switch label="Draw the trace as" choices={layouts.value} chosen={layout.value} onChoose={chooseLayout} />
        <div class="row">
          {!embedded && !showsWelcome.value && (
            <button type="button" aria-haspopup="dialog" onClick={() => (logDialog.value = {})}>
              Paste a log
            </button>
          )}
          {hasRuns && (
            <button type="button" disabled={isRunning.value} onClick={() => current.value.newSession()}>
              New session
            </button>
          )}
        </div>
      </header>
      {showsRecordedRun.value && !isAsking.value ? <RecordedRun /> : <OwnRuns />}
    </section>
  );
}

/** It belongs to no session, so the visitor's first run neither continues nor saves it. */
function RecordedRun() {
  return (
    <ShownLog.Provider value={RECORDED_RUN}>
      <p class="recorded">
        <span class="badge sample">recorded</span> A run of this example on the simulated model. Press Run to make your
        own.
      </p>
      <Views trace={traceOf(RECORDED_RUN.events)}>
        <RealModelOffer />
      </Views>
    </ShownLog.Provider>
  );
}

function OwnRuns() {
  const { events, id } = session.value;
  const { runs, latest } = shownTrace.value;
  shownTrace.value.watch();
  const canFork = !isRunning.value && mayRun.value;
  const log = useMemo(() => ({ events, canFork }), [events, canFork]);
  return (
    <ShownLog.Provider value={log}>
      {hasBranches.value && <BranchBar />}
      <Timeline />
      {runs.length === 0 && !isRunning.value && !isAsking.value ? (
        <Introduction />
      ) : (
        <Views key={session.value} trace={shownTrace.value} subject={`${id} ${runs.length} ${rewoundTo.value}`}>
          {layout.value === "diagram" && latest && latest === trace.value.latest && <WaysOn run={latest} />}
          <Questions />
        </Views>
      )}
    </ShownLog.Provider>
  );
}

/** The children follow the list or, without that, the diagram. */
function Views({ trace: shown, subject, children }: { trace: Trace; subject?: string; children?: ComponentChildren }) {
  shown.watch();
  const [drawn, setDrawn] = useState(RUNS_AT_ONCE);
  const skipped = Math.max(0, shown.runs.length - drawn);
  return (
    <div class="views">
      {layout.value !== "list" && (
        <Scroller subject={subject}>
          <Diagram trace={shown} />
          {layout.value === "diagram" && children}
        </Scroller>
      )}
      {layout.value !== "diagram" && (
        <Scroller subject={subject}>
          {skipped > 0 && (
            <button type="button" class="link" onClick={() => setDrawn(drawn + RUNS_AT_ONCE)}>
              Show more of {counted(skipped, "earlier run")}
            </button>
          )}
          {shown.runs.slice(skipped).map((run, i) => (
            <RunView key={skipped + i} run={run} isLatest={run === trace.value.latest} />
          ))}
          {children}
        </Scroller>
      )}
    </div>
  );
}

/** What a run under way asks of the visitor. */
function Questions() {
  return (
    <>
      {modelQuestion.value && <ModelForm key={modelQuestion.value.body} {...modelQuestion.value} />}
      {originQuestions.value.map(({ origin, answer }) => (
        <div key={origin} class="card question stack" role="alert">
          <p>
            A tool wants to reach <b>{origin}</b>. It could send anything that it has seen there, though never your key.
          </p>
          <div class="row">
            <button type="button" class="primary" onClick={() => answer(true)}>
              Allow
            </button>
            <button type="button" onClick={() => answer(false)}>
              Refuse
            </button>
          </div>
        </div>
      ))}
      <p class="quiet working" role="status">
        {isRunning.value && originQuestions.value.length === 0 && !modelQuestion.value && "Running…"}
      </p>
    </>
  );
}

function Introduction() {
  return (
    <div class="scroll">
      <div class="empty">
        <p>
          Press Run to send the prompt with the schema. Each request, call and result then appears here. Step stops
          before each.
        </p>
        {!project.value.model && (
          <p>
            The demo model is simulated by a few rules and needs no key. You can{" "}
            <ManualLink to="models">connect an endpoint</ManualLink> under Model.
          </p>
        )}
        <RealModelOffer />
      </div>
    </div>
  );
}
