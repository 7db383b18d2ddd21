import { useEffect, useState } from "preact/hooks";
import { current } from "../../document/library";
import type { Session } from "../../document/session";
import { traceOf } from "../../trace/model";
import { changeProject, project } from "../state/project";
import { isRunning } from "../state/run";
import { session, standsAtFork } from "../state/session";
import { ShownLog } from "../trace/context";
import { RunView } from "../trace/RunView";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { SelectField } from "../ui/fields";
import { branchesOf } from "./names";

export function BranchBar() {
  const [comparing, setComparing] = useState(false);
  const branches = branchesOf(session.value.root);
  const { id, source } = session.value.record.value;
  return (
    <div class="branches row">
      <select
        aria-label="Branch"
        disabled={isRunning.value}
        value={id}
        onChange={(event) => current.value.openSession(event.currentTarget.value)}
      >
        {branches.map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
      <button type="button" aria-haspopup="dialog" onClick={() => setComparing(true)}>
        Compare
      </button>
      {source && source.code !== project.value.source?.code && !standsAtFork() && (
        <button type="button" class="link" onClick={() => changeProject({ source })}>
          Restore its source
        </button>
      )}
      {comparing && <Comparison branches={branches} onClose={() => setComparing(false)} />}
    </div>
  );
}

function Comparison({ branches, onClose }: { branches: [string, string][]; onClose(): void }) {
  const ids = branches.map(([id]) => id);
  const open = session.value.id;
  const [pair, setPair] = useState([ids[0] ?? open, open === ids[0] ? (ids.at(-1) ?? open) : open]);
  const sides = [useSession(pair[0]), useSession(pair[1])];
  const sources = sides.map((side) => side?.record.value.source?.code);
  return (
    <Dialog title="Branches side by side" onClose={onClose}>
      <div class="comparison">
        {sides.map((side, i) => (
          <section key={i} class="stack" aria-label={i === 0 ? "First branch" : "Second branch"}>
            <SelectField
              label={i === 0 ? "Compare" : "With"}
              options={branches}
              value={pair[i] ?? ""}
              onChange={(id) => setPair(pair.with(i, id))}
            />
            {sources[i] !== undefined && sources[0] !== sources[1] && (
              <Disclosure summary="Its source differs">
                <Code text={sources[i]} plain />
              </Disclosure>
            )}
            {side && (
              <ShownLog.Provider key={side.id} value={{ events: side.events, canFork: false }}>
                {traceOf(side.events).runs.map((run, n) => (
                  <RunView key={n} run={run} />
                ))}
              </ShownLog.Provider>
            )}
          </section>
        ))}
      </div>
    </Dialog>
  );
}

function useSession(id = ""): Session | undefined {
  const [read, setRead] = useState<Session>();
  useEffect(() => void current.value.readSession(id).then(setRead), [id]);
  return id === session.value.id ? session.value : read;
}
