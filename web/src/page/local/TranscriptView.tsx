import type { Turn } from "../../trace/model";
import { Code } from "../ui/Code";
import { counted } from "../ui/format";
import { transcriptOf } from "./model";

/** The text behind a request and its response. */
export function TranscriptView({ turn }: { turn: Turn }) {
  const transcript = transcriptOf(turn);
  if (!transcript || !turn.reply) return <p class="quiet">This log does not have the model's own text.</p>;
  const { input, output, cached } = turn.reply.usage;
  const schemas = transcript.read.filter(({ tool }) => tool);
  const schemaTokens = schemas.reduce((sum, { tokens }) => sum + Number(tokens), 0);
  return (
    <div class="stack transcript">
      <p class="quiet">
        The chat template turns the request into one text of {counted(input, "token")}.
        {schemas.length > 0 && ` The marked schemas are ${schemaTokens} of them.`}
        {cached ? ` The model had already read the first ${cached}.` : ""}
      </p>
      <pre class="code">
        {transcript.read.map(({ text, tool, tokens }, i) =>
          tool ? (
            <mark key={i} data-label={`${tool}: ${counted(Number(tokens), "token")}`}>
              {text}
            </mark>
          ) : (
            text
          ),
        )}
      </pre>
      <p class="quiet">
        The model goes on with {counted(output, "token")}
        {turn.calls.length > 0 ? `, in which llama.cpp finds ${counted(turn.calls.length, "call")}.` : "."}
      </p>
      <Code text={transcript.written} plain />
    </div>
  );
}
