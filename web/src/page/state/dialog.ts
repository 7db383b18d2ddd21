import { signal } from "@preact/signals";

/** The dialog that is open, of those that the header and the welcome lead to. */
export const dialog = signal<"examples" | "lessons" | "paste" | "saved" | "share" | undefined>(undefined);
