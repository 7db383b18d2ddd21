// What a log holds beside the conversation. It is all shown, since it would all be shared.

import { toByteArray } from "base64-js";
import type { Media, Message, Recorded, RunStarted } from "loupe";
import { stateAsJSON, stateOf } from "../../trace/model";
import { Code } from "../ui/Code";
import { Disclosure } from "../ui/Disclosure";
import { download } from "../ui/exits";
import { counted } from "../ui/format";
import { isJSON } from "../ui/json-text";

export function Attachment({ media: { kind, name, data } }: { media: Media }) {
  const label = name ? `${kind}: ${name}` : kind;
  if (!data) return <span class="badge">{label}</span>;
  return (
    <button
      type="button"
      class="badge"
      title="Download"
      onClick={() => download(name || kind, toByteArray(data) as Uint8Array<ArrayBuffer>)}
    >
      {label}
    </button>
  );
}

/** The messages that a run was given before its prompt, or in place of one. */
export function EarlierMessages({ messages }: { messages: Message[] }) {
  const textOf = ({ role, call_id, text, calls = [], media = [] }: Message) =>
    [
      `${role}${call_id ? ` (${call_id})` : ""}: ${text}`,
      ...calls.map(({ id, name, arguments: written }) => `  ${name} ${written} (${id})`),
      ...media.map(({ kind, name = "" }) => `  ${kind} ${name}`),
    ].join("\n");
  return (
    <Disclosure summary={`Goes on from ${counted(messages.length, "message")}`}>
      <Code text={messages.map(textOf).join("\n")} plain />
    </Disclosure>
  );
}

export function StartingSession({ start: { user_id, session_state, exact, memories } }: { start: RunStarted }) {
  if (!session_state && !memories) return null;
  return (
    <Disclosure summary={`Session at the start${user_id ? `, for ${user_id}` : ""}`}>
      {session_state && <Code text={stateAsJSON(stateOf(session_state, exact))} />}
      {memories && <Code text={memories.map((note) => `remembered: ${note}`).join("\n")} plain />}
    </Disclosure>
  );
}

interface Reply {
  response?: { status: number; header?: Record<string, string>; body?: string };
  text?: string;
  error?: string;
}

/** The reply to an HTTP request that a script made itself. */
export function FetchRecord({ record: { request = "A request of the script's", answer = "" } }: { record: Recorded }) {
  const { response, text, error }: Reply = (isJSON(answer) && JSON.parse(answer)) || {};
  return (
    <Disclosure summary={`${request} → ${response?.status ?? "failed"}`}>
      <ReplyText response={response} text={text ?? error} />
    </Disclosure>
  );
}

function ReplyText({ response, text }: Reply) {
  const headers = Object.entries(response?.header ?? {}).map(([name, value]) => `${name}: ${value}\n`);
  return (
    <Code text={`${headers.join("")}\n${text ?? new TextDecoder().decode(toByteArray(response?.body ?? ""))}`} plain />
  );
}
