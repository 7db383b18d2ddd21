import type { SentRequest } from "loupe";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../engine/messages";
import { loupe } from "../state/engine";
import { session } from "../state/session";
import { CopyCurl } from "../transfer/CopyCurl";
import { Code } from "../ui/Code";
import { Disclosure } from "../ui/Disclosure";
import { duration } from "../ui/format";
import { CallView } from "./CallView";
import { Markdown } from "./Markdown";
import type { Turn } from "./model";
import { Items } from "./RunView";

export function TurnView({ turn }: { turn: Turn }) {
  turn.watch();
  const { reply, model } = turn;
  const response = reply ?? turn.failure;
  const counts = reply && reply.usage.input + reply.usage.output > 0 ? reply.usage : undefined;
  return (
    <div class="turn">
      <header>
        <h3>Turn {turn.number}</h3>
        {model?.simulated ? <span class="badge">simulated</span> : <span class="quiet">{model?.id}</span>}
        <span class="quiet figures">
          {response && duration(response.time - turn.startedAt)}
          {counts && ` · ${counts.input} → ${counts.output} tokens`}
        </span>
      </header>
      <div class="wire">
        <Disclosure summary="Request">
          <Request end={turn.requestEnd} simulated={model?.simulated} />
        </Disclosure>
        {response?.raw && (
          <Disclosure summary="Response">
            <p class="quiet">Status {response.status}</p>
            <Code text={response.raw} plain />
          </Disclosure>
        )}
        {turn.reasoning && (
          <Disclosure summary="Reasoning" startsOpen>
            <p class="reasoning">{turn.reasoning}</p>
          </Disclosure>
        )}
      </div>
      <Items items={turn.remarks} />
      {turn.text && <Markdown text={turn.text} complete={response !== undefined} />}
      {turn.calls.map((call, i) => (
        <CallView key={i} call={call} />
      ))}
    </div>
  );
}

/** The log holds only what each turn added, so the engine rebuilds the request when it is asked for. */
function Request({ end, simulated }: { end: number; simulated?: boolean }) {
  const [request, setRequest] = useState<SentRequest | string>("Rebuilding…");
  useEffect(() => {
    loupe.request(session.peek().events.slice(0, end)).then(setRequest, (error) => setRequest(messageOf(error)));
  }, [end]);
  if (typeof request === "string") return <p class="quiet">{request}</p>;
  return (
    <>
      <p class="quiet">{simulated ? "Answered inside the page; nothing is sent." : `POST ${request.url}`}</p>
      <Code text={request.body} />
      {!simulated && <CopyCurl request={request} />}
    </>
  );
}
