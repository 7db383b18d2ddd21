import type { ComponentType } from "preact";
import type { Call, Turn } from "../../trace/model";
import { TurnActions } from "../experiments/TurnActions";
import { RealModelOffer, TurnInsight } from "../local/slots";
import { MANUAL_MODEL } from "../state/manual";
import { Code } from "../ui/Code";
import { Disclosure } from "../ui/Disclosure";
import { duration } from "../ui/format";
import { CallView } from "./CallView";
import { Markdown } from "./Markdown";
import { RequestGrowth, WholeRequest } from "./RequestView";

interface Props {
  turn: Turn;
  /** Draws remarks, and the runs nested in a call, which have turns of their own. */
  Items: ComponentType<{ items: Call["items"] }>;
}

export function TurnView({ turn, Items }: Props) {
  turn.watch();
  const { reply, model } = turn;
  const response = reply ?? turn.failure;
  const counts = reply && reply.usage.input + reply.usage.output > 0 ? reply.usage : undefined;
  return (
    <div class="turn">
      <header>
        <h3>Turn {turn.number}</h3>
        {model?.simulated ? (
          <span class="badge">{model.id === MANUAL_MODEL.id ? "played by you" : "simulated"}</span>
        ) : (
          <span class="quiet">{model?.id}</span>
        )}
        {model?.imported && <span class="badge">imported</span>}
        <span class="quiet figures">
          {response && !model?.imported && duration(response.time - turn.startedAt)}
          {counts && ` · ${counts.input} → ${counts.output} tokens`}
          {counts?.cached ? `, ${counts.cached} cached` : ""}
          {counts?.reasoning ? `, ${counts.reasoning} of reasoning` : ""}
        </span>
      </header>
      <div class="wire">
        <Disclosure summary="Request">
          <WholeRequest turn={turn} />
        </Disclosure>
        {turn.previous && (
          <Disclosure summary="What it adds">
            <RequestGrowth turn={turn} previous={turn.previous} />
          </Disclosure>
        )}
        {response?.raw && (
          <Disclosure summary="Response">
            <p class="quiet">Status {response.status}</p>
            <Code text={response.raw} plain />
          </Disclosure>
        )}
        <TurnInsight turn={turn} />
        {turn.reasoning && (
          <Disclosure summary="Reasoning" startsOpen>
            <p class="reasoning">{turn.reasoning}</p>
          </Disclosure>
        )}
      </div>
      <Items items={turn.remarks} />
      {turn.text && turn.sent.settings?.output_schema && <Code text={turn.text} />}
      {turn.text && !turn.sent.settings?.output_schema && (
        <Markdown text={turn.text} complete={response !== undefined} />
      )}
      {turn.calls.map((call, i) => (
        <CallView key={i} call={call} turn={turn}>
          <Items items={call.items} />
        </CallView>
      ))}
      {model?.simulated && reply && turn.number === 1 && turn.calls.length === 0 && <RealModelOffer />}
      <TurnActions key={turn} turn={turn} />
    </div>
  );
}
