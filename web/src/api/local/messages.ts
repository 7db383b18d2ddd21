// What passes to and from the model's worker. Each call has a port of its own, so the engine's worker can be a caller.
import type { Progress } from "../options";
import type { Hardware, Likelihoods, ReplyPoint, StoredWeights, WeightsOffer } from "./types";

/** Each method's argument, its result, and what it reports on the way. */
export interface Methods {
  stored: [undefined, StoredWeights[], never];
  offer: [undefined, WeightsOffer, never];
  download: [undefined, undefined, Progress];
  add: [file: File, id: string, never];
  remove: [id: string, undefined, never];
  limit: [Partial<Hardware>, undefined, never];
  prepare: [body: string, Hardware, never];
  likelihoods: [{ body: string; at?: ReplyPoint }, Likelihoods, never];
  complete: [body: string, undefined, serverSentEvent: string];
}

export type Method = keyof Methods;

/** It comes with the call's port. Any message from the caller on that port cancels it. */
export interface Call<M extends Method = Method> {
  method: M;
  argument: Methods[M][0];
}

export type Answer<M extends Method = Method> =
  { progress: Methods[M][2] } | { result: Methods[M][1] } | { error: string };

/** "runtime" asks for llama.cpp, and comes with a port for that or for an error's message. */
export type FromWorker = "ready" | "failed" | "runtime" | Progress;

export interface Listener<M extends Method> {
  signal?: AbortSignal;
  onProgress?(progress: Methods[M][2]): void;
}

/** Makes a call whose far port send has to get to the worker. */
export function callThrough<M extends Method>(
  send: (port: MessagePort) => void,
  { signal, onProgress }: Listener<M>,
): Promise<Methods[M][1]> {
  const { port1: port, port2: farEnd } = new MessageChannel();
  const over = new AbortController();
  return new Promise<Methods[M][1]>((resolve, reject) => {
    signal?.throwIfAborted();
    const cancel = () => {
      port.postMessage("cancel");
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel, { signal: over.signal });
    port.onmessage = ({ data }: MessageEvent<Answer<M>>) => {
      if ("progress" in data) onProgress?.(data.progress);
      else if ("result" in data) resolve(data.result);
      else reject(new Error(data.error));
    };
    send(farEnd);
  }).finally(() => {
    over.abort();
    port.close();
  });
}
