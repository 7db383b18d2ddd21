import { useState } from "preact/hooks";
import type { Trace } from "../../trace/model";
import { type Message, messagesOf, type Party } from "../../trace/sequence";
import { counted, withoutMarks } from "../ui/format";
import { isJSON, membersOf } from "../ui/json-text";

const PARTIES: Record<Party, string> = { you: "You", model: "Model", tools: "Tools" };
const ORDER = Object.keys(PARTIES);

/** Of a longer session, only the last messages are drawn until the reader asks for more. */
const MESSAGES_AT_ONCE = 24;
/** The list has the rest. */
const EXCERPT_LENGTH = 120;

/** The session as a sequence diagram. To a screen reader it is a list of who told whom what. */
export function Diagram({ trace }: { trace: Trace }) {
  trace.watch();
  const [drawn, setDrawn] = useState(MESSAGES_AT_ONCE);
  const messages = trace.runs.flatMap((run) => messagesOf(run));
  const skipped = Math.max(0, messages.length - drawn);
  return (
    <figure class="sequence" aria-label="Sequence diagram">
      <div class="parties" aria-hidden="true">
        {Object.values(PARTIES).map((name) => (
          <b key={name}>{name}</b>
        ))}
      </div>
      {skipped > 0 && (
        <button type="button" class="link" onClick={() => setDrawn(4 * drawn)}>
          Show more of {counted(skipped, "earlier message")}
        </button>
      )}
      <ol>
        {messages.slice(skipped).map((message, i) => (
          <Arrow key={skipped + i} {...message} />
        ))}
      </ol>
    </figure>
  );
}

/** The start of a text: of an object a member to a line, and of an answer its words without their Markdown. */
function excerptOf(text: string, kind: Message["kind"]): string {
  const isSmallObject = text.length < 20 * EXCERPT_LENGTH && text.trimStart().startsWith("{") && isJSON(text);
  const whole = isSmallObject ? [...membersOf(text)].map((member) => member.join(": ")).join("\n") : text;
  const start = whole.length > EXCERPT_LENGTH ? `${whole.slice(0, EXCERPT_LENGTH)}…` : whole;
  return kind === "answer" ? withoutMarks(start).replace(/(^|\n)\s*(?:(?:[-*>]|#+) )?/g, "$1") : start;
}

function Arrow({ from, to, kind, title, text, within }: Message) {
  const [start, end] = [ORDER.indexOf(from), ORDER.indexOf(to)];
  return (
    <li
      data-kind={kind}
      data-direction={end > start ? "right" : "left"}
      style={{ "--first": Math.min(start, end), "--last": Math.max(start, end) }}
    >
      <p>
        <span class="unseen">
          {PARTIES[from]} to {PARTIES[to]}:{" "}
        </span>
        <b class="title">
          {within && <span class="within">{within}: </span>}
          {title}
        </b>{" "}
        <span class="excerpt">{excerptOf(text, kind)}</span>
      </p>
    </li>
  );
}
