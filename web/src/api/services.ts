import type { Assets } from "./assets";
import { browserCache } from "./cache";
import { confinedFetch } from "./confined-fetch";
import type { RequestServices } from "./engine/messages";
import type { Options } from "./options";

// The engine indexes a file once for each version of it, and a version is an array.
const versions = new WeakMap<Uint8Array, number>();
let lastVersion = 0;

function versionOf(data: Uint8Array): number {
  if (!versions.has(data)) versions.set(data, ++lastVersion);
  return versions.get(data) ?? 0;
}

function originOf(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url.origin : undefined;
}

/** Answers the engine's questions from one call's options. */
export function servicesFor(options: Options, assets: Assets): RequestServices {
  const files = new Map(Object.entries(options.files ?? {}).map(([path, data]) => [path.replace(/^\.?\//, ""), data]));
  const cache = options.cache ?? browserCache;
  const verdicts = new Map<string, boolean | Promise<boolean>>();
  const permitted = new Set(options.allowOrigins?.flatMap((origin) => originOf(origin) ?? []));
  return {
    async permit(url) {
      const origin = originOf(url);
      if (!origin) throw new Error("tools can fetch only http and https URLs");
      if (permitted.has(origin)) return;
      if (!verdicts.has(origin)) verdicts.set(origin, options.askOrigin?.(origin) ?? false);
      if (!(await verdicts.get(origin))) throw new Error(`the user has not allowed tools to reach ${origin}`);
      permitted.add(origin);
    },
    fetchForTool: (request) => confinedFetch(request, [...permitted], options.signal),
    async playModel(body) {
      if (!options.playModel) throw new Error('a model with "api": "manual" needs the option playModel');
      return JSON.stringify((await options.playModel(body)) ?? {});
    },
    cacheGet: (dir, key) => cache.get(dir, key),
    cachePut: async (dir, key, entry) => void (await cache.put(dir, key, entry)),
    relayed: (origin) => options.onRelay?.(origin),
    async wordVectors() {
      const [table] = await assets.load("Word vectors", [ASSETS.wordVectors]);
      return new Uint8Array(table ?? new ArrayBuffer(0));
    },
    listFiles: () =>
      JSON.stringify([...files].map(([path, data]) => ({ path, size: data.length, version: versionOf(data) }))),
    readFile: (path) => files.get(path),
    writeFile(path, data) {
      files.set(path, data);
      options.onFileChange?.(path, data);
    },
    removeFile(path) {
      const existed = files.delete(path);
      if (existed) options.onFileChange?.(path, undefined);
      return existed;
    },
  };
}
