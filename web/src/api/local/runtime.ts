// Keeps one model loaded, and lets its callers take turns.
import { gunzip } from "../gunzip";
import { LOCAL_KIND } from "./kind";
import { CONTEXT, Llama, type Request } from "./llama";
import { tell } from "./page";
import { contentOf, entryOf } from "./store";
import type { Hardware } from "./types";

const MOST_THREADS = 8;

let most: Partial<Hardware> = {};
let wasmURL: string | undefined;
let loaded: { id: string; llama: Llama; tokensByOpening: Map<string, number> } | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();

function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const turn = lastTurn.then(work);
  lastTurn = turn.catch(() => {}); // the caller hears of it
  return turn;
}

/** Does work with the model that a request names, once those before it are done. */
export function withModel<Result>(
  request: Request,
  signal: AbortSignal,
  work: (llama: Llama) => Promise<Result>,
): Promise<Result> {
  const id = request.model || LOCAL_KIND.localID;
  return inTurn(async () => {
    signal.throwIfAborted();
    if (loaded && (loaded.id !== id || loaded.llama.broken || isCrowded(loaded.tokensByOpening, request)))
      await unload();
    loaded ??= { id, llama: await load(await weightsOf(id)), tokensByOpening: new Map() };
    loaded.tokensByOpening.set(openingOf(request), estimatedTokens(request));
    return work(loaded.llama);
  });
}

const openingOf = ({ messages, tools }: Request) => JSON.stringify([tools, messages[0]]);
const estimatedTokens = ({ messages, tools }: Request) => JSON.stringify([tools, messages]).length / 4;

/**
 * llama.cpp keeps each prompt that it has read, so that variants can take turns, and wllama has no setting to limit
 * that. Loading anew frees them, and loses little when the request begins differently from them all.
 */
function isCrowded(tokensByOpening: Map<string, number>, request: Request): boolean {
  const kept = [...tokensByOpening.values()].reduce((sum, tokens) => sum + tokens, 0);
  return kept > CONTEXT && !tokensByOpening.has(openingOf(request));
}

async function weightsOf(id: string): Promise<Blob> {
  if ((await entryOf(id))?.ready) return contentOf(id);
  const remedy =
    id === LOCAL_KIND.localID
      ? "Download them under Model, or from a script with localModel.download()"
      : `Add ${id}.gguf under Model, or from a script with localModel.add()`;
  throw new Error(`the weights of ${id} are not in this browser. ${remedy}`);
}

async function unload(): Promise<void> {
  await loaded?.llama.close();
  loaded = undefined;
}

/** Frees the model's memory if it is the one of this id. */
export const release = (id: string) => inTurn(async () => loaded?.id === id && unload());

export function limit(wanted: Partial<Hardware>): Promise<void> {
  most = wanted;
  return inTurn(unload);
}

/** Fails unless the weights are of a model that can chat. */
export const tryOut = (weights: Blob) =>
  inTurn(async () => {
    await unload();
    await (await load(weights)).close();
  });

async function load(weights: Blob): Promise<Llama> {
  requireMemory64();
  wasmURL ??= await fetchRuntime();
  const label = "Loading the model";
  tell({ label, loaded: 0, total: 1 });
  try {
    const hardware = { threads: threads(), gpu: most.gpu !== false && (await hasGraphicsCard()) };
    return await start(wasmURL, weights, hardware);
  } finally {
    tell({ label, loaded: 1, total: 1 });
  }
}

async function start(wasm: string, weights: Blob, hardware: Hardware): Promise<Llama> {
  const llama = new Llama(wasm, hardware);
  try {
    await llama.load(weights);
    return llama;
  } catch (error) {
    await llama.close();
    if (hardware.gpu) return start(wasm, weights, { ...hardware, gpu: false });
    throw error;
  }
}

function requireMemory64(): void {
  const moduleWithMemory64 = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 5, 3, 1, 4, 1);
  if (!WebAssembly.validate(moduleWithMemory64))
    throw new Error(
      "this browser lacks 64-bit WebAssembly, which the model needs. Use a recent Chrome, Edge or Firefox",
    );
}

/** Threads share memory, which only an isolated page may do. */
function threads(): number {
  const half = Math.min(MOST_THREADS, navigator.hardwareConcurrency / 2);
  return crossOriginIsolated ? Math.max(1, Math.floor(most.threads ?? half)) : 1;
}

/** llama.cpp needs half-precision shaders and JSPI for WebGPU, and an adapter that is emulated would be slower. */
async function hasGraphicsCard(): Promise<boolean> {
  const adapter = await navigator.gpu?.requestAdapter().catch(() => null);
  return Boolean(adapter?.features.has("shader-f16") && !adapter.info.isFallbackAdapter && "Suspending" in WebAssembly);
}

async function fetchRuntime(): Promise<string> {
  const { port1, port2 } = new MessageChannel();
  tell("runtime", [port2]);
  const { data } = await new Promise<MessageEvent<ArrayBuffer | string>>((resolve) => (port1.onmessage = resolve));
  if (typeof data === "string") throw new Error(data);
  const inflated = gunzip(data).body;
  return URL.createObjectURL(await new Response(inflated, { headers: { "content-type": "application/wasm" } }).blob());
}
