// This tab's site and release, and the service worker that serves them.
export const site = new URL(".", location.href).href;
export const ownRelease = document.querySelector<HTMLMetaElement>("meta[name=release]")?.content ?? "";

/** Plain http has neither. */
export const canWorkOffline = "serviceWorker" in navigator && "locks" in navigator;

export async function registerWorker(): Promise<void> {
  // Offline, registering fails although the worker is there.
  const registered = await navigator.serviceWorker.getRegistration();
  if (registered?.scope !== site) await navigator.serviceWorker.register("service-worker.js");
  await navigator.serviceWorker.ready;
}
