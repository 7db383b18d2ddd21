import { useEffect, useState } from "preact/hooks";
import { changeProject, project } from "../state/project";
import { isRunning } from "../state/run";
import { openSession, readSession, type Session, savedSessions, session } from "../state/session";
import type { StoredSession } from "../storage/database";
import { ShownLog } from "../trace/context";
import { RunView } from "../trace/RunView";
import { Code } from "../ui/Code";
import { Dialog } from "../ui/Dialog";
import { Disclosure } from "../ui/Disclosure";
import { SelectField } from "../ui/fields";

/** Each branch of a session's family as its id and its name, oldest first. */
function branchesOf(root: string): [string, string][] {
  const created = ({ fork }: StoredSession) => fork?.created ?? 0;
  let forks = 0;
  return savedSessions.value
    .filter(({ id, fork }) => (fork?.root ?? id) === root)
    .sort((a, b) => created(a) - created(b))
    .map(({ id, fork }) => [id, fork ? `Fork ${++forks}: ${fork.label}` : "Original"]);
}

export function BranchBar({ root }: { root: string }) {
  const [comparing, setComparing] = useState(false);
  const branches = branchesOf(root);
  const { id, source } = session.value.record;
  return (
    <div class="branches row">
      <select
        aria-label="Branch"
        disabled={isRunning.value}
        value={id}
        onChange={(event) => openSession(event.currentTarget.value)}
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
      {source && source.code !== project.value.source?.code && !session.value.standsAtFork && (
        <button
          type="button"
          class="link"
          onClick={() => confirm("Replace the source with the one that this branch ran?") && changeProject({ source })}
        >
          Restore its source
        </button>
      )}
      {comparing && <Comparison branches={branches} onClose={() => setComparing(false)} />}
    </div>
  );
}

function Comparison({ branches, onClose }: { branches: [string, string][]; onClose(): void }) {
  const ids = branches.map(([id]) => id);
  const current = session.value.record.id;
  const [pair, setPair] = useState([ids[0] ?? current, current === ids[0] ? (ids.at(-1) ?? current) : current]);
  const sides = [useSession(pair[0]), useSession(pair[1])];
  const sourcesDiffer = sides[0]?.record.source?.code !== sides[1]?.record.source?.code;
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
            {side?.record.source && sourcesDiffer && (
              <Disclosure summary="Its source differs">
                <Code text={side.record.source.code} plain />
              </Disclosure>
            )}
            {side && (
              <ShownLog.Provider key={side.record.id} value={{ events: side.events, canFork: false }}>
                {side.trace.runs.map((run, n) => (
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
  useEffect(() => void readSession(id).then(setRead), [id]);
  return id === session.value.record.id ? session.value : read;
}
