// The engine's run of the first example. tests/welcome.test.ts compares it with a fresh one, and with -u records it anew.
import type { RunEvent } from "loupe";
import recorded from "./recorded-run.gen.json" with { type: "json" };

const { events, answer, html } = recorded;

/** The answer comes rendered, so that the first screen does not wait for the Markdown renderer. */
export const RECORDED_RUN = { events: events as RunEvent[], canFork: false, rendered: new Map([[answer, html]]) };
