// Answers Chat Completions requests, and adds a transcript to each answer.
import type { Chunk, Llama, Reply, Request } from "./llama";
import { tell } from "./page";
import { partsOf } from "./prompt";
import type { PromptPart, Transcript } from "./types";

/** A small model chooses best when it takes its likeliest token, and must not ramble on for many minutes. */
const DEFAULTS = { temperature: 0, max_tokens: 1024, parallel_tool_calls: true };

/** Reads a request's body, and puts it in the form that llama.cpp takes. */
export function requestOf(body: string): Request {
  const request: Request = { ...DEFAULTS, seed: Math.floor(Math.random() * 2 ** 31), ...JSON.parse(body) };
  const { messages, tools, tool_choice: choice } = request;
  if (!Array.isArray(messages)) throw new Error("the request has no messages");
  if (messages.some(({ content }) => Array.isArray(content) && content.some(({ type }) => type !== "text")))
    throw new Error("the model in the page reads only text, so send the prompt without its attachments");
  if (typeof choice !== "object") return request;
  const named = tools?.filter((tool) => tool.function.name === choice.function.name);
  return { ...request, tools: named, tool_choice: "required" };
}

/** Streams a reply, and meanwhile shows how much of the prompt has been read. */
export async function stream(
  llama: Llama,
  request: Request,
  signal: AbortSignal,
  onChunk: (chunk: Chunk) => void,
): Promise<void> {
  if (request.tools?.length && !llama.takesTools)
    throw new Error(`the chat template of ${request.model} has no place for tools, so the model would never see them`);
  const label = "The model is reading";
  try {
    await llama.stream(request, signal, (chunk) => {
      if (!chunk.prompt_progress) return onChunk(chunk);
      const { total, cache, processed } = chunk.prompt_progress;
      tell({ label, loaded: processed - cache, total: total - cache });
    });
  } finally {
    tell({ label, loaded: 1, total: 1 });
  }
}

/** Has the model read a request, and returns the text that the chat template made of it. */
export async function read(llama: Llama, request: Request, signal: AbortSignal): Promise<string> {
  let prompt = "";
  await stream(llama, { ...request, max_tokens: 1 }, signal, ({ __verbose }) => {
    prompt = __verbose?.prompt ?? prompt;
  });
  return prompt;
}

export async function countedParts(llama: Llama, prompt: string, { tools = [] }: Request): Promise<PromptPart[]> {
  const parts = partsOf(prompt, namesOf(tools));
  for (const part of parts) if (part.tool) part.tokens = await llama.countTokens(part.text);
  return parts;
}

export const namesOf = (tools: NonNullable<Request["tools"]>) => tools.map((tool) => tool.function.name);

/**
 * llama.cpp tells the raw text of a reply only if it does not stream it. So words are streamed, and at the first sign
 * of anything else, such as a call, the reply is made again in one piece. It has the same seed, and the prompt is cached.
 */
export async function complete(llama: Llama, request: Request, signal: AbortSignal, send: (data: string) => void) {
  const { model } = request;
  const sendChunk = (members: object) => send(JSON.stringify({ object: "chat.completion.chunk", model, ...members }));
  const sendDelta = (delta: object, finish_reason: string | null = null) =>
    sendChunk({ choices: [{ index: 0, delta, finish_reason }] });

  const notWords = new AbortController();
  let [prompt, written] = ["", ""];
  let figures: Pick<Chunk, "usage" | "timings"> = {};
  const options = { timings_per_token: true, stream_options: { include_usage: true } };
  await stream(llama, { ...request, ...options }, AbortSignal.any([signal, notWords.signal]), (chunk) => {
    const { delta, finish_reason } = chunk.choices[0] ?? {};
    if (notWords.signal.aborted) return;
    figures = { usage: chunk.usage, timings: chunk.timings ?? figures.timings };
    prompt = chunk.__verbose?.prompt ?? prompt;
    if (delta?.content || finish_reason) {
      written += delta?.content ?? "";
      sendDelta({ content: delta?.content }, finish_reason);
    } else if (delta?.tool_calls || (delta && chunk.timings)) notWords.abort();
  }).catch((error) => {
    if (!notWords.signal.aborted) throw error;
  });

  if (notWords.signal.aborted) {
    const reply = await llama.reply(request, signal);
    sendDelta(restOf(reply, written), reply.choices[0]?.finish_reason);
    ({ prompt, content: written } = reply.__verbose);
    const prompt_tokens_details = { cached_tokens: figures.timings?.cache_n ?? 0, audio_tokens: 0 };
    figures = {
      usage: { ...reply.usage, prompt_tokens_details },
      timings: withReading(reply.timings, figures.timings),
    };
  }
  const transcript: Transcript = { read: await countedParts(llama, prompt, request), written };
  sendChunk({ choices: [], ...figures, transcript });
  send("[DONE]");
}

/** A whole reply as the delta that follows the words already sent. */
function restOf({ choices: [choice] }: Reply, sent: string): object {
  const { content, tool_calls, ...rest } = choice?.message ?? {};
  const calls = tool_calls?.map((call, index) => ({ index, ...call }));
  return { ...rest, content: content?.slice(sent.length), tool_calls: calls };
}

/** The second attempt found the prompt read, so the figures for that are the first one's. */
function withReading(second: Reply["timings"], first: Chunk["timings"]): Reply["timings"] {
  const reading = Object.entries(first ?? {}).filter(([name]) => !name.startsWith("predicted"));
  return { ...second, ...Object.fromEntries(reading) };
}
