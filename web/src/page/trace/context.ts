import type { RunEvent } from "loupe";
import { createContext } from "preact";

interface Log {
  events: RunEvent[];
  /** Whether forks may be made from it. */
  canFork: boolean;
  /** The HTML of answers that have been rendered beforehand, by their Markdown. */
  rendered?: ReadonlyMap<string, string>;
}

/** The log from which a trace is drawn. */
export const ShownLog = createContext<Log>({ events: [], canFork: false });
