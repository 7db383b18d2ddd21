import type { Likelihoods, ReplyPoint } from "loupe";
import { useEffect, useState } from "preact/hooks";
import type { Turn } from "../../trace/model";
import { description, isStale } from "../state/description";
import { loupe } from "../state/engine";
import { isRunning } from "../state/run";
import { trace } from "../state/session";
import { useRequests } from "../trace/RequestView";
import { transcriptOf } from "./model";
import { asSentence, isReady, REST_MS, stored } from "./state";

const MOST_ROWS = 8;
const NO_TOOL = "no tool";

interface Props {
  turn: Turn;
  /** Which of the turn's calls. With none, it is about the start of the reply. */
  call: number | undefined;
  /** Whether the turn was made since the page opened. */
  isNew: boolean;
}

export function LikelihoodView({ turn, call, isNew }: Props) {
  const [request] = [useRequests(turn)].flat();
  const id = turn.model?.id ?? "";
  const body = typeof request === "object" && isReady(id) ? request.body : undefined;
  const at = call === undefined ? undefined : { written: transcriptOf(turn)?.written ?? "", call };
  const edited = useEditedRequest(turn, body, isNew);
  const [then, now] = [useLikelihoods(body, at, 0), useLikelihoods(edited, at, REST_MS)];

  if (stored.value && !isReady(id)) return <p class="quiet">This takes the weights of {id}. Get them under Model.</p>;
  if (typeof then !== "object") return <Waiting problem={then} />;
  const columns = [then, ...(edited && typeof now === "object" ? [now] : [])].map(byName);
  const peak = (name: string) => Math.max(...columns.map((column) => column.get(name) ?? 0));
  const names = [...new Set(columns.flatMap((column) => [...column.keys()]))].sort((a, b) => peak(b) - peak(a));
  return (
    <div class="stack likelihoods">
      <table>
        {columns.length > 1 && (
          <thead>
            <tr>
              <td />
              <th>In this turn</th>
              <th>With the tools as they are now</th>
            </tr>
          </thead>
        )}
        <tbody>
          {names
            .filter((name, i) => i < MOST_ROWS || name === NO_TOOL)
            .map((name) => (
              <tr key={name}>
                <th scope="row" class={name === NO_TOOL ? "quiet" : "mono"}>
                  {name}
                </th>
                {columns.map((column, i) => (
                  <Share key={i} share={column.get(name)} />
                ))}
              </tr>
            ))}
        </tbody>
      </table>
      {names.length > MOST_ROWS + 1 && <small>The other tools were less likely still.</small>}
      {edited && typeof now !== "object" && <Waiting problem={now} />}
      {!edited && isFollowed(turn) && <small>Edit a tool's name or description, and see how these change.</small>}
    </div>
  );
}

const Waiting = ({ problem }: { problem: string | undefined }) => (
  <p class="quiet" role="status">
    {problem ?? (isRunning.value ? "The model is asked once the run has ended." : "Asking the model…")}
  </p>
);

function Share({ share }: { share: number | undefined }) {
  if (share === undefined) return <td class="quiet">not offered</td>;
  const percent = share < 0.005 ? "<1" : share > 0.995 ? ">99" : Math.round(share * 100);
  return (
    <td>
      <span class="share" style={{ "--share": `${share * 100}%` }}>
        {percent} %
      </span>
    </td>
  );
}

const byName = ({ tools, none }: Likelihoods) =>
  new Map([...tools.map(({ name, probability }): [string, number] => [name, probability]), [NO_TOOL, none]]);

/** Each edit costs a reading of all the tools, so only the latest run follows them. A member's tools are its own. */
const isFollowed = (turn: Turn) => trace.value.latest?.turns.includes(turn);

/** The request with the project's tools in place of its own, once they have been edited. */
function useEditedRequest(turn: Turn, body: string | undefined, isNew: boolean): string | undefined {
  const { tools } = description.value ?? {};
  // What a factory or a dynamic schema sent never equals the project's tools, and that is no edit.
  const [unedited] = useState(isNew && JSON.stringify(tools));
  if (!body || !tools || isStale.value || !isFollowed(turn)) return undefined;
  const sent = JSON.parse(body);
  const isEdited = ![unedited, JSON.stringify(sent.tools)].includes(JSON.stringify(tools));
  return isEdited ? JSON.stringify({ ...sent, tools }) : undefined;
}

/** The likelihoods for a request once they are there, or why they cannot be had. It never holds up a run. */
function useLikelihoods(body: string | undefined, at: ReplyPoint | undefined, restMS: number) {
  const [known, setKnown] = useState<{ body: string; answer: Likelihoods | string }>();
  const isDue = body !== undefined && known?.body !== body && !isRunning.value;
  useEffect(() => {
    if (!isDue) return;
    const aborter = new AbortController();
    const timer = setTimeout(async () => {
      const answer = await loupe.localModel.likelihoods(body, { at, signal: aborter.signal }).catch(asSentence);
      if (!aborter.signal.aborted) setKnown({ body, answer });
    }, restMS);
    return () => {
      clearTimeout(timer);
      aborter.abort();
    };
  }, [body, isDue]);
  return known?.body === body ? known?.answer : undefined;
}
