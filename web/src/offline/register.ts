import { effect } from "@preact/signals";
import { tell } from "../document/alerts";
import { description } from "../page/state/description";
import { lockName, type ToTab } from "./release";
import { canWorkOffline, ownRelease, registerWorker, site } from "./tab";

/** Marks this tab as its release's, until it closes. */
export function holdRelease(): void {
  if (!canWorkOffline) return;
  navigator.locks.request(lockName(site, ownRelease), { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  navigator.serviceWorker.onmessage = ({ data, ports: [port] }: MessageEvent<ToTab>) => {
    if (data === "which release") port?.postMessage(ownRelease);
    else tell("Loupe has been updated since this tab was opened. Reload to get the missing part: your work is kept.");
  };
}

/** Stores the site once the first schema is on screen. A failure is shown, and can be retried, under Saved. */
export function keepOfflineLater(): void {
  let begun = !canWorkOffline;
  effect(() => {
    if (begun || !description.value) return;
    begun = true;
    registerWorker()
      .then(async () => (await import("./store")).keepWhatIsUsed())
      .catch(() => {});
  });
}
