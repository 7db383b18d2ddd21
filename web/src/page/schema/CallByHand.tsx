import type { CallResult, ToolDetail } from "loupe";
import { useState } from "preact/hooks";
import { callByHand } from "../state/run";
import { Outcome } from "../trace/CallView";
import { Code } from "../ui/Code";
import { SchemaForm } from "../ui/SchemaForm";

export function CallByHand({ tool }: { tool: ToolDetail }) {
  const [aborter, setAborter] = useState<AbortController>();
  const [outcome, setOutcome] = useState<CallResult>();

  async function call(args: string): Promise<void> {
    const own = new AbortController();
    setAborter(own);
    setOutcome(undefined);
    const answer = await callByHand(tool.name, args, own.signal);
    setOutcome(own.signal.aborted ? { ...answer, error: "Stopped." } : answer);
    setAborter(undefined);
  }

  const events = outcome?.events ?? [];
  const printed = events.map((event) => (event.type === "Output" ? event.text : "")).join("");
  const notices = events.flatMap((event) => (event.type === "Notice" && event.call_id ? [event.message] : []));
  const changed = events.some((event) => event.type === "ToolCallCompleted" && event.changes);
  return (
    <SchemaForm parameters={tool.parameters} onSubmit={call}>
      <button type="submit" class="primary" disabled={aborter !== undefined}>
        Call {tool.name}
      </button>
      {aborter && (
        <button type="button" onClick={() => aborter.abort()}>
          Stop the call
        </button>
      )}
      <output class="stack">
        {notices.map((message) => (
          <p key={message} class="notice">
            {message}
          </p>
        ))}
        {printed && (
          <div class="printed">
            <Code text={printed} plain />
          </div>
        )}
        {outcome && <Outcome {...outcome} />}
        {changed && <p class="quiet">It changed the session, which a call by hand does not keep.</p>}
      </output>
    </SchemaForm>
  );
}
