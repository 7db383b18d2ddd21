import type { Diagnosis } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { accessOptions, relayWanted, secrets } from "../state/access";
import { loupe } from "../state/engine";
import { project } from "../state/project";
import { Code } from "../ui/Code";

/** A button that tests the project's endpoint, and what it found. */
export function ConnectionTest({ label }: { label: string }) {
  const [aborter, setAborter] = useState<AbortController>();
  const [found, setFound] = useState<Diagnosis>();
  useEffect(() => () => aborter?.abort(), [aborter]);
  // What was found, or is being found, holds only for what was tested.
  useEffect(() => {
    setFound(undefined);
    setAborter(undefined);
  }, [project.value.model, secrets.value.apiKey, secrets.value.headers, relayWanted.value]);

  async function test(): Promise<void> {
    const own = new AbortController();
    setAborter(own);
    setFound(undefined);
    const diagnosis = await loupe.diagnose(project.value, await accessOptions(own.signal));
    if (!own.signal.aborted) setFound(diagnosis);
    setAborter((current) => (current === own ? undefined : current));
  }

  return (
    <>
      <button type="button" onClick={aborter ? () => setAborter(undefined) : test}>
        {aborter ? "Stop testing" : label}
      </button>
      <output class="stack">
        {found && (
          <div class={found.cause === "ok" ? "card stack" : "card stack question"} data-cause={found.cause}>
            <b>{found.summary}</b>
            {found.fix && <p>{found.fix}</p>}
            {found.command && <Code text={found.command} plain />}
            {found.evidence && <small>{found.evidence}</small>}
          </div>
        )}
      </output>
    </>
  );
}
