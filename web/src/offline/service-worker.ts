// dist/service-worker.js. It serves what the page has stored (see release.ts), and stores nothing itself.
import { cacheName, keyInRelease, type ToTab } from "./release";

/** How long a poor connection may hold up the page before the stored one is shown. */
const PATIENCE_MS = 3000;

/** The site's own files. Models, tools, the relay and relay.json are never answered from here. */
const PAGES = ["", "index.html"];
const FILES = ["loupe.js", "icon.svg"];
const FOLDERS = ["assets/", "lessons/"];
const MODEL_FRAME = "assets/llama-";

interface WorkerEvent {
  request: Request;
  clientId: string;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
  addRoutes?(rules: object[]): Promise<void>;
}

interface Tab {
  url: string;
  postMessage(message: ToTab, ports?: MessagePort[]): void;
}

/** TypeScript cannot have a service worker's globals and a page's in one program. */
const worker = globalThis as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void>; get(id: string): Promise<Tab | undefined> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
};

const site = worker.registration.scope;

const pathOf = (url: string) => url.slice(site.length).replace(/[?#].*/s, "");
const tooLate = () => new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));

function stored(url: string, ignoreSearch = false): Promise<Response | undefined> {
  return caches.match(url, { cacheName: cacheName(site), ignoreVary: true, ignoreSearch }).catch(() => undefined);
}

worker.addEventListener("install", (event) => {
  // With static routes, the browser sends all other requests without waking this worker. Patterns are relative to it.
  const own = [...PAGES, ...FILES, ...FOLDERS.map((folder) => `${folder}*`)];
  const routes = event.addRoutes?.([
    ...own.map((path) => ({ condition: { urlPattern: `./${path}` }, source: "fetch-event" })),
    { condition: { urlPattern: "*://*:*/*" }, source: "network" },
  ]);
  event.waitUntil(Promise.allSettled([routes, worker.skipWaiting()]));
});

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { url, method, mode } = event.request;
  if (method !== "GET" || !url.startsWith(site)) return;
  const path = pathOf(url);
  if (PAGES.includes(path) && mode === "navigate") event.respondWith(page(event.request));
  else if (path.startsWith(MODEL_FRAME)) event.respondWith(file(event, path).then(isolated));
  else if (FILES.includes(path) || FOLDERS.some((folder) => path.startsWith(folder)))
    event.respondWith(file(event, path));
});

/** Gives the model's frame the header that lets it use threads, which a static host does not send. */
function isolated(response: Response): Response {
  if (!response.ok) return response;
  const headers = new Headers(response.headers);
  headers.set("Document-Isolation-Policy", "isolate-and-credentialless");
  return new Response(response.body, { headers });
}

/** The server's page if it can be had, so that a reload shows a new release at once. */
async function page(request: Request): Promise<Response> {
  const fresh = fetch(request);
  const usable = fresh.then(
    (response) => (response.status < 500 ? response : undefined),
    () => undefined,
  );
  return (await Promise.race([usable, tooLate()])) ?? (await stored(site)) ?? fresh;
}

async function file({ request, clientId }: WorkerEvent, path: string): Promise<Response> {
  const exact = await stored(request.url);
  if (exact) return exact;
  if (path === "icon.svg") return (await stored(site + path, true)) ?? fetch(request);
  const tab = await worker.clients.get(clientId);
  if (path.startsWith("lessons/")) {
    const release = tab && PAGES.includes(pathOf(tab.url)) && (await releaseOf(tab));
    return (release && (await stored(keyInRelease(site + path, release)))) || fetch(request);
  }
  const response = await fetch(request);
  if (response.status === 404) tab?.postMessage("file is gone");
  return response;
}

/** The tab is asked each time, since a worker may be stopped at any moment and forgets all that it knew. */
function releaseOf(tab: Tab): Promise<string | undefined> {
  const { port1, port2 } = new MessageChannel();
  const answer = new Promise<string>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  tab.postMessage("which release", [port2]);
  return Promise.race([answer, tooLate()]).finally(() => port1.close());
}
