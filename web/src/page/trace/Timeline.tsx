import { PHASES } from "../../trace/moments";
import { mayRun } from "../state/project";
import { isRunning } from "../state/run";
import { rewoundTo, shownTrace, trace, windTo } from "../state/session";
import { lazy } from "../ui/lazy";

const ForkHere = lazy(async () => (await import("../branches/forms")).ForkHere);

/** The loop's five steps with the present one lit, and a slider through the session. */
export function Timeline() {
  const { moments } = trace.value;
  trace.value.watch();
  const last = moments.length - 1;
  const at = rewoundTo.value ?? last;
  const present = shownTrace.value.present;
  return (
    <div class="timeline">
      <ol aria-label="The loop">
        {PHASES.map((phase) => (
          <li key={phase} aria-current={phase === present?.phase ? "step" : undefined}>
            {phase}
          </li>
        ))}
      </ol>
      {last >= 0 && (
        <>
          <div class="scrubber">
            <button
              type="button"
              aria-label="Back"
              aria-disabled={at === 0 || isRunning.value}
              onClick={() => isRunning.value || windTo(at - 1)}
            >
              ‹
            </button>
            <input
              type="range"
              aria-label="Moment of the session"
              aria-valuetext={`${at + 1} of ${last + 1}. ${present?.caption}`}
              disabled={isRunning.value}
              max={last}
              value={at}
              onInput={(event) => windTo(event.currentTarget.valueAsNumber)}
            />
            <button type="button" aria-label="Forward" aria-disabled={at === last} onClick={() => windTo(at + 1)}>
              ›
            </button>
          </div>
          <p class="row quiet">
            <span>{present?.caption}</span>
            {at < last && mayRun.value && <ForkHere end={moments[at]?.end ?? 0} />}
          </p>
        </>
      )}
    </div>
  );
}
