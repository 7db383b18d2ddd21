// A browser may clear a site's storage when it needs room, and Safari does after seven days without a visit.

let asked = false;

/** Asks the browser to keep this site's storage. Firefox puts that to the user, so it waits until there is work to keep. */
export function askToPersist(): void {
  if (asked) return;
  asked = true;
  navigator.storage?.persist?.().catch(() => {});
}

/** Plain http has no navigator.storage. */
export const isPersistent = async () => (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
