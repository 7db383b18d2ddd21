// What version 2 of the browser's storage holds. A change to any of it needs a migration.
import type { Model, Project } from "loupe";

/** A record that several tabs may hold. A tab overwrites only the revision that it has seen. */
export interface Revised {
  id: string;
  /** Empty until the record has been stored. */
  revision: string;
  /** Zero until it has been changed. */
  updated: number;
}

/** What the user has set aside by choosing another language or endpoint. */
export interface Shelf {
  /** By language. */
  sources?: Record<string, string>;
  /** By the entry of the Endpoint list. */
  models?: Record<string, Model>;
  prompt?: string;
}

/** What an undoable step can change. */
export interface Content {
  project: Project;
  shelf: Shelf;
}

export interface DocumentRecord extends Revised, Content {
  /** Without one, it goes by its lesson or its first functions. */
  name?: string;
  /** It came as a link or a file. */
  shared?: boolean;
  /** Its code is a stranger's, and the visitor has not agreed to run it. */
  untrusted?: boolean;
  /** Text that looks like a key, and that the user has chosen to have saved all the same. */
  keptKeys?: string[];
}

export interface SessionRecord extends Revised {
  title: string;
  /** The state as the user edited it, in JSON, until a run takes it up. */
  editedState?: string;
  /** The source that it last ran with. */
  source?: Project["source"];
  /** What the prompt box held when it was last sent from. Any other text there is newly typed. */
  prompt?: string;
  /** It is the log that came with a shared project. */
  recorded?: boolean;
  /** Set on a branch: the first session of its family, how many events it took over, and what was changed. */
  fork?: { root: string; at: number; label: string; created: number };
}

/** The values that some keys of the project had before a change or, once that is undone, after it. */
export interface Step {
  /** The settings that changed, as the user is told. */
  label: string;
  keys: (keyof Project)[];
  values: Partial<Project>;
  shelf: Shelf;
  undone?: boolean;
}

/** Files and their earlier versions are bytes, and all else is text. */
export type PartKind = "files" | "replaced" | "memories" | "cache" | "results" | "steps" | "sessions" | "events";

/** The document, the kind, the part's name and, for a piece of a session's log, the position of its first event. */
export type PartKey = [document: string, kind: PartKind, name: string, position?: number];
