import { signal } from "@preact/signals";
import { type Progress, start } from "loupe";

/** The downloads under way, by label. */
export const downloads = signal<Record<string, Progress>>({});

export const loupe = await start({
  onProgress(progress) {
    const { [progress.label]: _, ...others } = downloads.peek();
    downloads.value = progress.loaded < progress.total ? { ...others, [progress.label]: progress } : others;
  },
});
