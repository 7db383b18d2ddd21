import type { Exercise } from "loupe";
import { useEffect, useMemo } from "preact/hooks";
import type { Run } from "../../trace/model";
import { code } from "../state/project";
import { isRunning } from "../state/run";
import { trace } from "../state/session";
import { Disclosure } from "../ui/Disclosure";
import { completedRuns, type Facts, meets, passes } from "./checks";
import { Prose } from "./Prose";
import { changeProgress } from "./progress";

const sources = new Map<string | undefined, string>();

/** The source as it was when the run was first seen complete, so that a later edit does not count without a run. */
function codeOf({ start }: Run): string {
  const source = sources.get(start?.run_id) ?? code.peek();
  sources.set(start?.run_id, source);
  return source;
}

/** Lists the exercises, and marks those that a run of the session passes. A mark stays until the lesson is reset. */
export function Exercises({ exercises, passed }: { exercises: Exercise[]; passed: number[] }) {
  const runs = useMemo(() => completedRuns(trace.value, codeOf), [trace.value, isRunning.value]);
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
