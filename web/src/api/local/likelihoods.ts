// A model chooses in two steps: whether to open a call, and then, token by token, which name to write in it.
import { namesOf, read } from "./completion";
import type { Llama, Request } from "./llama";
import { probabilityOf, sharesOf } from "./shares";
import type { Likelihoods, ReplyPoint } from "./types";

/** How many of the likeliest next tokens are looked at. */
const WIDTH = 60;
/** A sign that may share a token with the name after it, as in `<function=get`. */
const JOINS_NAME = /(?<=\w)[=.:]$/;

/** What a model writes before a tool's name, such as `<tool_call>\n{"name": "`. */
const openings = new WeakMap<Llama, string>();

export async function likelihoods(
  llama: Llama,
  request: Request,
  at: ReplyPoint | undefined,
  signal: AbortSignal,
): Promise<Likelihoods> {
  const names = namesOf(request.tools ?? []);
  if (names.length === 0) return { tools: [], none: 1 };
  const opening = openings.get(llama) ?? (await learnOpening(llama, signal));
  openings.set(llama, opening);
  const prompt = await read(llama, request, signal);
  const next = (written: string) => llama.nextTokens(prompt + written, WIDTH, signal);

  const before = at ? textBefore(at, opening) : "";
  const lead = before.slice(before.trimEnd().length) + opening;
  // A control token has no text, and so counts: in a reply, it can only open a call.
  const opens = (await next(before.trimEnd())).filter(({ token }) => lead.startsWith(token));
  const calling = Math.min(1, probabilityOf(opens));

  const joined = JOINS_NAME.exec(opening)?.[0] ?? "";
  const shares = await sharesOf(names, joined, (name) => next(before + opening.replace(JOINS_NAME, "") + name));
  return { tools: names.map((name) => ({ name, probability: calling * (shares.get(name) ?? 0) })), none: 1 - calling };
}

function textBefore({ written, call }: ReplyPoint, opening: string): string {
  const mark = opening.trim().split(/\s/)[0] ?? opening; // a reply may space the rest of it differently
  const parts = written.split(mark);
  if (parts.length <= call + 1) throw new Error("this call is not in the form that the model usually writes");
  return parts.slice(0, call + 1).join(mark);
}

/** Has the chat template write a call, after a reply's usual start. */
async function learnOpening(llama: Llama, signal: AbortSignal): Promise<string> {
  const [id, name] = ["123456789", "probe"]; // some templates insist on nine characters
  const asked: Request["messages"] = [
    { role: "system", content: "." },
    { role: "user", content: "?" },
  ];
  const answered: Request["messages"] = [
    { role: "assistant", tool_calls: [{ id, type: "function", function: { name, arguments: "{}" } }] },
    { role: "tool", tool_call_id: id, content: "." },
  ];
  const start = await read(llama, { messages: asked }, signal);
  const whole = await read(llama, { messages: [...asked, ...answered] }, signal);
  const differs = start.split("").findIndex((character, i) => character !== whole[i]);
  const [from, to] = [differs < 0 ? start.length : differs, whole.indexOf(name)];
  if (to <= from) throw new Error("this model's chat template does not show how a call begins");
  return whole.slice(from, to);
}
