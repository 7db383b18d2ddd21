// llama.cpp's server, as wllama runs it in a worker of its own.
import {
  CacheManager,
  type ChatCompletionChunk,
  type ChatCompletionLogprob,
  type ChatCompletionParams,
  type ChatCompletionResponse,
  type RawCompletionParams,
  type ResultTimings,
  Wllama,
  WllamaRuntimeError,
} from "@wllama/wllama";
import { messageOf } from "../engine/messages";
import type { Hardware } from "./types";

/** In tokens. The default model needs 28 KB for each. */
export const CONTEXT = 8192;
/** A request can be stopped, and shows progress, only between batches. */
const [CPU_BATCH, GPU_BATCH] = [32, 512];

const TOO_LONG = /\((\d+) tokens\).*\((\d+) tokens\)/;
const OUT_OF_MEMORY = /alloc|out of memory|\bOOM\b|enlarge memory/i;

/** The server takes more parameters than wllama's types name. */
export type Request = ChatCompletionParams & Record<string, unknown>;

/** What the server adds to a reply's end when it is asked to be verbose. A stream's lacks the content. */
interface Verbose {
  __verbose: { prompt: string; content: string };
  timings: ResultTimings;
}
export type Chunk = ChatCompletionChunk & Partial<Verbose>;
export type Reply = ChatCompletionResponse & Verbose;
type Token = ChatCompletionLogprob & { id: number };

/** wllama insists on a store for its own downloads, and its default one needs https. */
const unused = () => Promise.reject(new Error("wllama is handed its weights"));
const NO_STORE = {
  isSupported: () => true,
  read: unused,
  write: unused,
  getSize: unused,
  list: unused,
  delete: unused,
};

/** One loaded model. It serves one request at a time. */
export class Llama {
  /** Set once it has failed in a way that only loading again can mend. */
  broken = false;

  readonly #wllama: Wllama;
  /** wllama's own errors say little. The cause is what llama.cpp logged first. */
  #logged: string[] = [];
  readonly #counts = new Map<string, number>();

  constructor(
    wasmURL: string,
    readonly hardware: Hardware,
  ) {
    const ignore = () => {};
    const error = (line: unknown) => void this.#logged.push(messageOf(line));
    this.#wllama = new Wllama(
      { default: wasmURL },
      { cacheManager: new CacheManager([NO_STORE]), logger: { debug: ignore, log: ignore, warn: ignore, error } },
    );
    this.#wllama.setCompat(null); // which would come from a CDN
  }

  async load(weights: Blob): Promise<void> {
    const { threads, gpu } = this.hardware;
    const batch = gpu ? GPU_BATCH : CPU_BATCH;
    await this.#explaining("llama.cpp cannot load these weights", async () => {
      await this.#wllama.loadModel([weights], {
        n_ctx: CONTEXT,
        n_batch: batch,
        n_ubatch: batch,
        n_parallel: 1,
        n_threads: threads,
        n_gpu_layers: gpu ? undefined : 0,
        warmup: false,
        reasoning: false,
      });
      if (!this.#wllama.getLoadedContextInfo().n_vocab) throw new WllamaRuntimeError("it gives no reason", "");
    });
    if (!this.#wllama.getChatTemplate()) throw new Error("these weights have no chat template, so they cannot chat");
  }

  close(): Promise<void> {
    return this.#wllama.exit();
  }

  get takesTools(): boolean {
    return /\btools\b/.test(this.#wllama.getChatTemplate() ?? "");
  }

  reply(request: Request, abortSignal: AbortSignal): Promise<Reply> {
    const sent = { ...request, abortSignal, verbose: true, stream: false as const };
    return this.#asking(() => this.#wllama.createChatCompletion(sent) as Promise<Reply>);
  }

  async stream(request: Request, abortSignal: AbortSignal, onData: (chunk: Chunk) => void): Promise<void> {
    const sent = { ...request, abortSignal, onData, verbose: true, return_progress: true, stream: true as const };
    await this.#asking(() => this.#wllama.createChatCompletion(sent));
  }

  /** The likeliest tokens to follow a reply's prompt and what has been written after it, but for those that end it. */
  async nextTokens(text: string, count: number, abortSignal: AbortSignal): Promise<Token[]> {
    const prompt = text.slice((await this.#ownOpening()).length);
    const { choices } = await this.#continue({ prompt, n_probs: count, abortSignal });
    const tokens = (choices[0]?.logprobs?.content?.[0]?.top_logprobs ?? []) as Token[];
    return tokens.filter(({ id }) => !this.#wllama.isTokenEOG(id));
  }

  #opening: string | undefined;

  /** The token that some models put before every text, and that a reply's prompt therefore has already. */
  async #ownOpening(): Promise<string> {
    if (!this.#wllama.mustAddBosToken()) return "";
    this.#opening ??= (await this.#continue({ prompt: "x" })).__verbose.prompt.replace(/\s*x$/, "");
    return this.#opening;
  }

  #continue(request: RawCompletionParams): Promise<Reply> {
    const sent = { ...request, max_tokens: 1, verbose: true, stream: false as const };
    // The server's log probabilities have the form of a chat's, whatever wllama's types say.
    return this.#asking(() => this.#wllama.createCompletion(sent) as Promise<unknown> as Promise<Reply>);
  }

  /** wllama does not expose the tokenizer. But the server counts a prompt that is too long, and computes nothing. */
  async countTokens(text: string): Promise<number> {
    const padding = "\u0001\n".repeat(CONTEXT / 2 + 1);
    const countOf = async (start: string) => {
      const refusal = () => this.#wllama.createCompletion({ prompt: start + padding, max_tokens: 1 }).catch(messageOf);
      const count = this.#counts.get(start) ?? Number(TOO_LONG.exec(String(await refusal()))?.[1]);
      this.#counts.set(start, count);
      return count;
    };
    return (await countOf(text)) - (await countOf(""));
  }

  #asking<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#explaining("the model cannot answer this request", work);
  }

  async #explaining<Result>(failure: string, work: () => Promise<Result>): Promise<Result> {
    this.#logged = [];
    try {
      return await work();
    } catch (error) {
      if ((error as Error).name === "AbortError") throw error;
      const [, length, room] = TOO_LONG.exec(messageOf(error)) ?? [];
      if (length)
        throw new Error(
          `the request has ${length} tokens, and the model in the page has room for ${room}. Offer fewer tools, shorten the prompt, or start a new session`,
        );
      this.broken = true;
      const causes = [...this.#logged, messageOf(error)].filter((line) => !line.startsWith("Stack trace"));
      if (causes.some((cause) => OUT_OF_MEMORY.test(cause)))
        throw new Error("there is too little memory for this model. Close other tabs, or choose a smaller one");
      throw new Error(`${failure} (${causes[0]?.trim()})`);
    }
  }
}
