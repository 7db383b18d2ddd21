import type { RunEvent } from "loupe";
import { createContext } from "preact";

/** The log from which a trace is drawn, and whether forks may be made from it. */
export const ShownLog = createContext<{ events: RunEvent[]; canFork: boolean }>({ events: [], canFork: false });
