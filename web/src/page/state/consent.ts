import { signal } from "@preact/signals";

/** False while the project's code is a stranger's and the visitor has not agreed to run it. */
export const mayRun = signal(true);
