import { effect } from "@preact/signals";
import { tell } from "../document/alerts";
import { description } from "../page/state/description";
import { lockName, type ToTab } from "./release";

export const site = new URL(".", location.href).href;
export const ownRelease = document.querySelector<HTMLMetaElement>("meta[name=release]")?.content ?? "";

/** Plain http has neither. */
export const canWorkOffline = "serviceWorker" in navigator && "locks" in navigator;

/** Marks this tab as its release's, until it closes. */
export function holdRelease(): void {
  if (!canWorkOffline) return;
  navigator.locks.request(lockName(site, ownRelease), { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  navigator.serviceWorker.onmessage = ({ data, ports: [port] }: MessageEvent<ToTab>) => {
    if (data === "which release") port?.postMessage(ownRelease);
    else tell("Loupe has been updated since this tab was opened. Reload to get the missing part: your work is kept.");
  };
}

export async function registerWorker(): Promise<void> {
  // Offline, registering fails although the worker is there.
  const registered = await navigator.serviceWorker.getRegistration();
  if (registered?.scope !== site) await navigator.serviceWorker.register("service-worker.js");
  await navigator.serviceWorker.ready;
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
