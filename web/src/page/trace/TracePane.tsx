import { computed } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { embedded } from "../../document/embedded";
import { current } from "../../document/library";
import { branchesOf } from "../branches/names";
import { originQuestions } from "../state/access";
import { modelQuestion } from "../state/manual";
import { mayRun, project } from "../state/project";
import { isRunning } from "../state/run";
import { rewoundTo, session, shownTrace, trace } from "../state/session";
import { logDialog } from "../transfer/log";
import { counted } from "../ui/format";
import { lazy } from "../ui/lazy";
import { ShownLog } from "./context";
import { RunView } from "./RunView";
import { Timeline } from "./Timeline";

const BranchBar = lazy(async () => (await import("../branches/BranchBar")).BranchBar);
const ModelForm = lazy(async () => (await import("./ModelForm")).ModelForm);

/** Within this distance of the end, the trace follows what arrives. */
const FOLLOW_PIXELS = 60;

/** Of a longer session, only the last runs are drawn until the reader asks for more. */
const RUNS_AT_ONCE = 40;

const hasBranches = computed(() => branchesOf(session.value.root).length > 1);

export function TracePane() {
  const { events } = session.value;
  const { runs } = shownTrace.value;
  shownTrace.value.watch();
  const scroller = useFollowing(`${runs.length} ${rewoundTo.value}`);
  const [drawn, setDrawn] = useState(RUNS_AT_ONCE);
  const skipped = Math.max(0, runs.length - drawn);
  const canFork = !isRunning.value && mayRun.value;
  const log = useMemo(() => ({ events, canFork }), [events, canFork]);
  return (
    <section class="pane trace" aria-labelledby="trace-title">
      <header>
        <h2 id="trace-title">Trace</h2>
        {!embedded && (
          <button type="button" class="paste-log" aria-haspopup="dialog" onClick={() => (logDialog.value = {})}>
            Paste a log
          </button>
        )}
        {runs.length > 0 && (
          <button type="button" disabled={isRunning.value} onClick={() => current.value.newSession()}>
            New session
          </button>
        )}
      </header>
      {hasBranches.value && <BranchBar />}
      <Timeline />
      <div class="scroll" ref={scroller}>
        <div class="runs" key={session.value}>
          {runs.length === 0 && !isRunning.value && <Introduction />}
          <ShownLog.Provider value={log}>
            {skipped > 0 && (
              <button type="button" class="link" onClick={() => setDrawn(drawn + RUNS_AT_ONCE)}>
                Show more of {counted(skipped, "earlier run")}
              </button>
            )}
            {runs.slice(skipped).map((run, i) => (
              <RunView key={skipped + i} run={run} isLatest={run === trace.value.latest} />
            ))}
          </ShownLog.Provider>
          {modelQuestion.value && <ModelForm key={modelQuestion.value.body} {...modelQuestion.value} />}
          {originQuestions.value.map(({ origin, answer }) => (
            <div key={origin} class="card question stack" role="alert">
              <p>
                A tool wants to reach <b>{origin}</b>. It could send anything that it has seen there, though never your
                key.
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
        </div>
      </div>
    </section>
  );
}

function Introduction() {
  return (
    <div class="empty">
      <p>
        Press Run to send the prompt with the schema. Each request, call and result then appears here. Step stops before
        each.
      </p>
      {!project.value.model && (
        <p>The demo model is simulated by a few rules and needs no key. For a real one, choose Model above.</p>
      )}
    </div>
  );
}

/** Keeps the end in view as content grows, unless the reader has scrolled up. A new subject brings them back. */
function useFollowing(subject: string) {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let following = true;
    const toEnd = () => element.scrollTo({ top: element.scrollHeight });
    const onScroll = () => {
      following = element.scrollHeight - element.scrollTop - element.clientHeight < FOLLOW_PIXELS;
    };
    // Opening a request to read it is not news.
    const onClick = ({ target }: Event) => {
      if (target instanceof Element && target.closest("summary")) following = false;
    };
    const observer = new ResizeObserver(() => following && toEnd());
    observer.observe(element.firstElementChild);
    element.addEventListener("scroll", onScroll);
    element.addEventListener("click", onClick);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
      element.removeEventListener("click", onClick);
    };
  }, [subject, session.value]);
  return scroller;
}
