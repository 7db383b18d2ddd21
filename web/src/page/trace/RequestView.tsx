// The log holds only what each turn added, so the engine rebuilds a request when it is asked for.
import type { SentRequest } from "loupe";
import { useContext, useEffect, useState } from "preact/hooks";
import { messageOf } from "../../api/engine/messages";
import type { Turn } from "../../trace/model";
import { wasLocal } from "../local/model";
import { loupe } from "../state/engine";
import { CopyCurl } from "../transfer/CopyCurl";
import { Code } from "../ui/Code";
import { byteSize, counted } from "../ui/format";
import { membersOf } from "../ui/json-text";
import { ShownLog } from "./context";

/** The turns' requests, or until they are there, a word on why not. */
export function useRequests(...turns: Turn[]): SentRequest[] | string {
  const { events } = useContext(ShownLog);
  const [requests, setRequests] = useState<SentRequest[] | string>("Rebuilding…");
  const ends = turns.map(({ requestEnd }) => requestEnd);
  useEffect(() => {
    Promise.all(ends.map((end) => loupe.request(events.slice(0, end)))).then(setRequests, (error) =>
      setRequests(messageOf(error)),
    );
  }, ends);
  return requests;
}

export function WholeRequest({ turn }: { turn: Turn }) {
  const [request] = [useRequests(turn)].flat();
  if (typeof request !== "object") return <p class="quiet">{request}</p>;
  const { simulated, imported } = turn.model ?? {};
  const inPage = simulated || wasLocal(turn);
  const unsent = inPage ? "Answered inside the page; nothing is sent." : imported && "As Loupe sends it again.";
  return (
    <>
      <p class="quiet">{unsent || `POST ${request.url}`}</p>
      {request.inexact && !unsent && (
        <p class="quiet">Another release of Loupe began this run, and may have encoded the request differently.</p>
      )}
      <Code text={request.body} />
      {!unsent && <CopyCurl request={request} />}
    </>
  );
}

/** What a request adds to the one before, or changes in it. */
export function RequestGrowth({ turn, previous }: { turn: Turn; previous: Turn }) {
  const [before, after] = [useRequests(previous, turn)].flat();
  if (typeof before !== "object" || typeof after !== "object") return <p class="quiet">{String(before)}</p>;
  const [was, is] = [membersOf(before.body), membersOf(after.body)];
  const listKey = is.has("messages") ? "messages" : "input";
  const [earlier, later] = [was, is].map((body) => entriesOf(body.get(listKey)));
  const added = withoutAny(later ?? [], earlier ?? []);
  const dropped = withoutAny(earlier ?? [], later ?? []);
  const changed = [...new Set([...is.keys(), ...was.keys()])].filter(
    (key) => key !== listKey && was.get(key) !== is.get(key),
  );
  const sizeOf = ({ body }: SentRequest) => byteSize(new Blob([body]).size);
  return (
    <div class="stack">
      <p class="quiet">
        {counted((later?.length ?? 0) - added.length, "message")} sent again
        {dropped.length > 0 && `, ${dropped.length} no longer sent`} and {added.length} new: {sizeOf(before)} →{" "}
        {sizeOf(after)}.
      </p>
      {added.map((entry, i) => (
        <Code key={i} text={entry} />
      ))}
      {changed.map((key) => (
        <Code key={key} text={is.has(key) ? `{${JSON.stringify(key)}:${is.get(key)}}` : `${key} is no longer sent`} />
      ))}
    </div>
  );
}

function entriesOf(list = "[]"): string[] {
  return [JSON.parse(list)].flat().map((entry) => JSON.stringify(entry));
}

/** The entries that remain when each of the others takes away one that equals it. */
function withoutAny(entries: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  return entries.filter((entry) => {
    const left = counts.get(entry) ?? 0;
    counts.set(entry, left - 1);
    return left <= 0;
  });
}
