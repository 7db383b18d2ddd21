import { signal } from "@preact/signals";
import type { Conversations } from "loupe";

/** Set while the dialog for logs is open, with what a dropped file holds. */
export const logDialog = signal<{ dropped?: Conversations } | undefined>(undefined);
