export interface StoredWeights {
  id: string;
  size: number;
  /** How many of its bytes are here. */
  received: number;
  /** Whether they are all here, and have been checked. */
  ready: boolean;
}

export interface DownloadInfo {
  id: string;
  size: number;
  from: "site" | "publisher";
}

export interface Hardware {
  threads: number;
  gpu: boolean;
}

/** The moment at which a reply began one of its calls. */
export interface ReplyPoint {
  /** The reply's raw text. */
  written: string;
  /** Which call, from 0. */
  call: number;
}

/** Probabilities that add up to 1. */
export interface Likelihoods {
  tools: { name: string; probability: number }[];
  none: number;
}

/** A part of the text that a chat template made. A tool's schema has the tool's name, and its own count of tokens. */
export interface PromptPart {
  text: string;
  tool?: string;
  tokens?: number;
}

/** The member "transcript" of a response's last chunk: the very text that the model read, and that it wrote. */
export interface Transcript {
  read: PromptPart[];
  written: string;
}
