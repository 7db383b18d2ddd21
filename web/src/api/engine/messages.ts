// What passes between loupe.js and the engine's worker.
import type { Progress } from "../options";

export interface ToolRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer> | undefined;
}

export interface ToolResponse {
  status: number;
  header: Record<string, string>;
  body: Blob;
}

/** What the engine asks of the page on behalf of one request. */
export interface RequestServices {
  /** Rejects, with the reason, unless tools may fetch from the URL's origin. */
  permit(url: string): Promise<void>;
  /** Fetches from the origins that have been permitted. */
  fetchForTool(request: ToolRequest): Promise<ToolResponse>;
  /** Gets a request's body, and gives a ManualReply as JSON. */
  playModel(body: string): Promise<string>;
  /** The workspace, as JSON for a list of host.FileInfo. */
  listFiles(): string;
  readFile(path: string): Uint8Array | undefined;
  writeFile(path: string, data: Uint8Array): void;
  /** Returns whether the file was there. */
  removeFile(path: string): boolean;
  cacheGet(dir: string, key: string): string | undefined | Promise<string | undefined>;
  cachePut(dir: string, key: string, entry: string): Promise<void>;
  relayed(origin: string): void;
  /** The table with which lint compares the meanings of words. */
  wordVectors(): Promise<Uint8Array>;
}

export type ToWorker =
  | { kind: "load"; wasm: ArrayBuffer }
  | { kind: "begin"; request: number; method: string; params: string; relaySite?: string }
  | { kind: "cancel"; request: number }
  | { kind: "answer"; question: number; value?: unknown; error?: string }
  | { kind: "runnerFailed"; runner: number; reason: string };

export type FromWorker =
  | { kind: "ready" }
  | { kind: "died"; reason: string }
  /** Both as JSON. With a question, the engine waits to hear that the events have been dealt with. */
  | { kind: "events"; request: number; events: string; question?: number }
  | { kind: "finished"; request: number; answer: string }
  | { kind: "ask"; request: number; question: number; service: keyof RequestServices; args: unknown[] }
  | { kind: "askLocalModel"; body: string; port: MessagePort }
  | { kind: "working"; progress: Progress }
  | { kind: "startRunner"; runner: number; language: string; port: MessagePort }
  | { kind: "killRunner"; runner: number };

export function messageOf(error: unknown): string {
  // An error from another frame is no instance of this one's Error.
  return String((error as Partial<Error> | undefined)?.message ?? error);
}
