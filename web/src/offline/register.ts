import { effect } from "@preact/signals";
import { tell } from "../document/alerts";
import { description } from "../page/state/description";
import { lockName, type ToTab } from "./release";
// Not loaded on use: a browser never asks again for a module that has failed once.
import { keepWhatIsUsed } from "./store";
import { canWorkOffline, ownRelease, site } from "./tab";

/** Marks this tab as its release's, until it closes. */
export function holdRelease(): void {
  if (!canWorkOffline) return;
  navigator.locks.request(lockName(site, ownRelease), { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  navigator.serviceWorker.onmessage = ({ data, ports: [port] }: MessageEvent<ToTab>) => {
    if (data === "which release") port?.postMessage(ownRelease);
    else tell("Loupe has been updated since this tab was opened. Reload to get the missing part: your work is kept.");
  };
}

/** Stores the site once the first schema is on screen. A failure is shown under Saved, and tried again. */
export function keepOfflineLater(): void {
  let begun = !canWorkOffline;
  effect(() => {
    if (begun || !description.value) return;
    begun = true;
    keepWhatIsUsed();
  });
}
