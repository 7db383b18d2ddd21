import type { ManualReply, Media, RunEvent } from "./types.gen";

export interface StartOptions {
  /** Told how a download, or the indexing of a file, is going. It is over when loaded equals total. */
  onProgress?(progress: Progress): void;
}

export interface Progress {
  label: string;
  loaded: number;
  total: number;
}

/** Keeps the results of tools with cache_results. Dir is a tool's cache_dir. */
export interface ResultCache {
  get(dir: string, key: string): string | undefined | Promise<string | undefined>;
  put(dir: string, key: string, entry: string): unknown;
}

/** What a call needs beside the project. None of it is stored, and no secret of it is in any event. */
export interface Options {
  /** The key for the project's endpoint. */
  apiKey?: string;
  /** Further headers for the project's endpoint. Their values are treated as secrets. */
  headers?: Record<string, string>;
  /**
   * Service keys by name, such as SERPER_API_KEY. An MCP server's headers go under
   * the server's origin, one "Name: value" a line. No code of the project's sees them.
   */
  secrets?: Record<string, string>;
  signal?: AbortSignal;
  /** Pauses before each request and each call, with the kind "step". Approving one takes that step. */
  step?: boolean;
  /** Replies for a model whose api is "manual". It gets the body of each Chat Completions request. */
  playModel?(body: string): ManualReply | Promise<ManualReply>;

  /** The origins that tools may fetch from. */
  allowOrigins?: string[];
  /** Asked, at most once a call, about any other origin. Without it they are refused. */
  askOrigin?(origin: string): boolean | Promise<boolean>;
  /** Sends requests through the site's relay, if it has one, except to hosts that the relay refuses. */
  relay?: boolean;
  /** Told of each request that went through the relay. */
  onRelay?(origin: string): void;

  /** The workspace. To change a file, give a new array rather than writing into the old one. */
  files?: Record<string, Uint8Array>;
  /** Told of each file that a tool writes or, with no data, removes. */
  onFileChange?(path: string, data: Uint8Array | undefined): void;

  /** Takes the place of the browser's one store of cached results. */
  cache?: ResultCache;
  /** Calls of different scopes share no variables of the source, and nothing that a factory made. */
  scope?: string;

  /** The events of the conversation's earlier runs, from which messages, state and memories carry on. */
  history?: RunEvent[];
  /** Replaces the session state that history or the project gives. As JSON text, it keeps large integers. */
  sessionState?: Record<string, unknown> | string;
  /** Replaces the user's memories that history gives. */
  memories?: string[];
  /** Attachments of the prompt, with data in base64. */
  media?: Media[];
  /**
   * Runs the source's top-level code and its factories anew; otherwise a session's variables
   * last until the source changes. For describe, asks MCP servers anew for their tools.
   */
  restart?: boolean;
}
