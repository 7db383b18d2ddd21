import { useContext, useState } from "preact/hooks";
import type { Turn } from "../../trace/model";
import { mayRun } from "../state/project";
import { isRunning } from "../state/run";
import { view } from "../state/view";
import { ShownLog } from "../trace/context";
import { lazy } from "../ui/lazy";

const AskAgain = lazy(async () => (await import("./AskAgain")).AskAgain);
const NewCase = lazy(async () => (await import("./NewCase")).NewCase);

/** The ways from a turn of the trace to a measurement. */
export function TurnActions({ turn }: { turn: Turn }) {
  const { events, canFork } = useContext(ShownLog);
  const [askings, setAskings] = useState(0);
  const [making, setMaking] = useState(false);
  const [expects, setExpects] = useState<string>();
  if (!canFork || (!turn.reply && isRunning.value)) return null;
  const upToTurn = () => events.slice(0, turn.requestEnd);
  // A case is asked of the main agent, which has neither a member's tools nor its instructions.
  const isNested = events[turn.requestEnd - 1]?.parent_run_id;
  return (
    <>
      <div class="edits">
        {mayRun.value && (
          <button type="button" class="link" onClick={() => setAskings(askings + 1)}>
            Ask again ×10
          </button>
        )}
        {!isNested && (
          <button
            type="button"
            class="link"
            onClick={expects ? () => (view.value = "experiments") : () => setMaking(true)}
          >
            {expects ? `A case that expects ${expects}` : "Make a case"}
          </button>
        )}
      </div>
      {askings > 0 && <AskAgain key={askings} events={upToTurn} onClose={() => setAskings(0)} />}
      {making && (
        <NewCase
          turn={turn}
          events={upToTurn}
          onClose={(added) => {
            setMaking(false);
            setExpects(added);
          }}
        />
      )}
    </>
  );
}
