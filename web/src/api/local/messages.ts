// What passes to and from the model's worker. Each call has a port of its own.
import { messageOf } from "../engine/messages";
import type { Progress } from "../options";
import type { DownloadInfo, Hardware, Likelihoods, ReplyPoint, StoredWeights } from "./types";

/** Each method's argument, its result, and what it reports on the way. */
export interface Methods {
  stored: [undefined, StoredWeights[], never];
  downloadInfo: [undefined, DownloadInfo, never];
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

type Answer<M extends Method> = { progress: Methods[M][2] } | { result: Methods[M][1] } | { error: string };

/**
 * Once it is ready, the worker names a lock that it holds for as long as it lives. "runtime" asks for llama.cpp, and
 * comes with a port for that or for an error's message.
 */
export type FromWorker = { lock: string } | "failed" | "runtime" | Progress;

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

/** The far end of callThrough. */
export async function answerOn<M extends Method>(
  port: MessagePort,
  work: (listener: Required<Listener<M>>) => Promise<Methods[M][1]>,
): Promise<void> {
  const answer = (message: Answer<M>) => port.postMessage(message);
  const aborter = new AbortController();
  port.onmessage = () => aborter.abort();
  try {
    answer({ result: await work({ signal: aborter.signal, onProgress: (progress) => answer({ progress }) }) });
  } catch (error) {
    answer({ error: messageOf(error) });
  }
  port.close();
}
