// Fills the cache that the service worker serves from. It takes only the files that the build listed.
import { signal } from "@preact/signals";
import type { Progress } from "loupe";
import { wholeBody } from "../api/download";
import { messageOf } from "../api/engine/messages";
import { isStorageFull } from "../document/full";
import { cacheName, keyInRelease, lockName, type Part, type Release, type ReleaseFile } from "./release";
import { ownRelease, registerWorker, site } from "./tab";

export const parts = signal<{ label: string; size: number; missing: number; kept: boolean }[]>([]);
export const progress = signal<Progress | undefined>(undefined);
export const failure = signal("");

const urlOf = (path: string) => new URL(path, site).href;
const sizeOf = (files: ReleaseFile[]) => files.reduce((sum, { size }) => sum + size, 0);
const partsOf = ({ core, optional }: Release) => [core, ...optional];

/** The optional parts, divided into what is kept as a whole. A unit's name holds from one release to the next. */
function unitsOf({ optional }: Release): (Part & { name: string })[] {
  return optional.flatMap(({ label, files, piecemeal }) =>
    piecemeal
      ? files.map((file) => ({ label, files: [file], name: file.path.replace(/-\w+\.\w+$/, "") }))
      : [{ label, files, name: label }],
  );
}

function keyOf({ path, integrity }: ReleaseFile, release: string): string {
  return integrity && !path.includes("?") ? keyInRelease(urlOf(path), release) : urlOf(path);
}

/** Keeps the core, and each optional part as soon as the page has used it. */
export function keepWhatIsUsed(): void {
  const used = new Set<string>();
  const keepUsed = () => keep(({ files }) => files.every(({ path }) => used.has(urlOf(path))), "force-cache");
  new PerformanceObserver((list) => {
    const news = list.getEntries().filter(({ name }) => name.startsWith(urlOf("assets/")) && !used.has(name));
    for (const { name } of news) used.add(name);
    if (news.length > 0 && !failure.value) void keepUsed();
  }).observe({ type: "resource", buffered: true });
  addEventListener("online", keepUsed);
  void keepUsed();
}

export function keepEverything(): Promise<void> {
  void navigator.storage?.persist(); // asks the browser not to evict it
  return keep(() => true, "no-cache");
}

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 300_000;

/** Tabs take turns, so that none deletes what another is still storing. After a failure it tries again, ever later. */
async function keep(wanted: (part: Part) => boolean, mode: RequestCache, retryMs = FIRST_RETRY_MS): Promise<void> {
  try {
    await registerWorker();
    await navigator.locks.request(cacheName(site), async () => {
      failure.value = "";
      await update(await caches.open(cacheName(site)), wanted, mode);
    });
  } catch (error) {
    failure.value = isStorageFull(error) ? "the browser's storage is full" : messageOf(error);
    // The browser's own cache may hold the answer that failed.
    const retry = () => keep(wanted, "reload", Math.min(2 * retryMs, LONGEST_RETRY_MS));
    if (!isStorageFull(error)) setTimeout(retry, retryMs);
  } finally {
    progress.value = undefined;
  }
}

async function update(cache: Cache, wanted: (part: Part) => boolean, mode: RequestCache): Promise<void> {
  if (!(await cache.match(urlOf(ownRelease)))) await cache.add(urlOf(ownRelease));
  const own = await releaseIn(cache, ownRelease);
  if (!own) throw new Error("the site's list of files cannot be read");

  const stored = new Set((await cache.keys()).map(({ url }) => url));
  const missing = ({ files }: Part, release: string) => files.filter((file) => !stored.has(keyOf(file, release)));
  const served = releaseOf((await (await cache.match(site))?.text()) ?? "");
  const report = (isServed: boolean) => {
    parts.value = partsOf(own).map((part) => ({
      label: part.label,
      size: sizeOf(part.files),
      missing: sizeOf(isServed ? missing(part, ownRelease) : part.files),
      kept: isServed && missing(part, ownRelease).length === 0,
    }));
  };
  report(served === ownRelease);

  // What worked offline before an update must work after it.
  const earlier = await releaseIn(cache, served);
  const before = earlier ? unitsOf(earlier).filter((unit) => missing(unit, served).length === 0) : [];
  const carried = unitsOf(own).filter((unit) => before.some(({ name }) => name === unit.name));
  const fetchParts = async (chosen: Part[]) => {
    const total = sizeOf(chosen.flatMap((part) => missing(part, ownRelease)));
    let loaded = 0;
    for (const part of chosen) {
      const count = (bytes: number) => {
        loaded += bytes;
        progress.value = { label: part.label, loaded, total };
      };
      for (const file of missing(part, ownRelease)) {
        await cache.put(keyOf(file, ownRelease), await download(file, mode, count));
        stored.add(keyOf(file, ownRelease));
      }
    }
  };

  await fetchParts([own.core, ...carried]);
  if (served !== ownRelease) await switchPage(cache);
  report(true);
  await fetchParts(unitsOf(own).filter(wanted)).finally(() => report(true));
  await prune(cache);
}

async function download({ path, size, integrity }: ReleaseFile, mode: RequestCache, count: (bytes: number) => void) {
  try {
    const response = await fetch(urlOf(path), {
      integrity,
      cache: integrity && mode !== "reload" ? "no-cache" : mode,
      priority: "low",
    });
    return new Response(await wholeBody(response, size, count), { headers: response.headers });
  } catch (error) {
    throw new Error(`${path} could not be downloaded (${messageOf(error)})`);
  }
}

/** The one step that makes this release the offline one. It comes last, and only while the server still has it. */
async function switchPage(cache: Cache): Promise<void> {
  const response = await fetch(urlOf("index.html"), { cache: "no-cache" });
  const html = await response.text();
  if (releaseOf(html) !== ownRelease) throw new Error("Loupe has been updated since this tab was opened, so reload it");
  await cache.put(site, new Response(html, { headers: response.headers }));
}

/** Deletes the files of the releases that are neither this one nor open in a tab. */
async function prune(cache: Cache): Promise<void> {
  const needed = new Set([site]);
  const prefix = lockName(site, "");
  const { held = [] } = await navigator.locks.query();
  const open = held.flatMap(({ name }) => (name?.startsWith(prefix) ? name.slice(prefix.length) : []));
  for (const name of new Set([ownRelease, ...open])) {
    const release = await releaseIn(cache, name);
    needed.add(urlOf(name));
    for (const { files } of release ? partsOf(release) : []) for (const file of files) needed.add(keyOf(file, name));
  }
  for (const request of await cache.keys()) if (!needed.has(request.url)) await cache.delete(request);
}

function releaseOf(html: string): string {
  return /assets\/release-\w+\.json/.exec(html)?.[0] ?? "";
}

async function releaseIn(cache: Cache, name: string): Promise<Release | undefined> {
  const response = name ? await cache.match(urlOf(name)) : undefined;
  const release: Release | undefined = await response?.json().catch(() => undefined);
  if (release?.version === 1) return release;
  if (response) await cache.delete(urlOf(name)); // some hosts answer a missing file with a page
  return undefined;
}
