import type { Exercise } from "loupe";
import { useEffect, useMemo } from "preact/hooks";
import { isRunning } from "../state/run";
import { trace } from "../state/session";
import { Disclosure } from "../ui/Disclosure";
import { completedRuns, type Facts, meets, passes } from "./checks";
import { Prose } from "./Prose";
import { changeProgress } from "./progress";

/** Lists the exercises, and marks those that a run of the session passes. A mark stays until the lesson is reset. */
export function Exercises({ exercises, passed }: { exercises: Exercise[]; passed: number[] }) {
  const runs = useMemo(() => completedRuns(trace.value), [trace.value, isRunning.value]);
  useEffect(() => {
    const met = exercises.flatMap((exercise, i) => (runs.some((run) => passes(run, exercise)) ? [i] : []));
    if (met.some((i) => !passed.includes(i))) changeProgress({ passed: [...new Set([...passed, ...met])] });
  }, [runs]);

  return (
    <ol>
      {exercises.map((exercise, i) => (
        <li key={i}>
          <Prose text={exercise.task} />
          <div role="status">
            {passed.includes(i) ? <p class="met">✓ Passed</p> : <Checks exercise={exercise} run={runs.at(-1)} />}
          </div>
          {exercise.hint && !passed.includes(i) && (
            <Disclosure summary="Hint">
              <Prose text={exercise.hint} />
            </Disclosure>
          )}
        </li>
      ))}
    </ol>
  );
}

/** How the latest run fared. */
function Checks({ exercise, run }: { exercise: Exercise; run: Facts | undefined }) {
  return (
    <ul class="checks">
      {exercise.checks.map((check, i) => {
        const met = run && meets(run, check);
        return (
          <li key={i} class={met ? "met" : undefined}>
            <span role="img" aria-label={met ? "Met:" : "Not yet:"}>
              {met ? "✓" : "○"}
            </span>{" "}
            {check.label}
          </li>
        );
      })}
    </ul>
  );
}
