// Reads a base URL as internal/endpoint does, for what the page shows at once.
import { PRESETS, type Service } from "./presets.gen";

export * from "./presets.gen";

export type AddressSpace = "loopback" | "local" | "public";

export function addressSpace(hostname: string): AddressSpace {
  if (/^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/.test(hostname)) return "loopback";
  const local =
    /^(10(\.\d+){3}|(192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|\[(f[cd]\w\w|fe[89ab]\w):.*|.+\.local)$/;
  return local.test(hostname) ? "local" : "public";
}

/** With no scheme, a base URL is https, or http for a local host. */
function urlOf(baseURL: string): URL | undefined {
  const base = baseURL.replace(/^[\s"'<>]+|[\s"'<>]+$/g, "");
  const parse = (address: string) => (URL.canParse(address) ? new URL(address) : undefined);
  if (base.includes("://")) return parse(base);
  const secure = parse(`https://${base}`);
  return secure && addressSpace(secure.hostname) !== "public" ? parse(`http://${base}`) : secure;
}

/** The origin that a base URL's requests go to, and so the one that its key belongs to; "" if there is none. */
export const originOf = (baseURL = "") => urlOf(baseURL)?.origin ?? "";

export function presetOf(baseURL = ""): Service | undefined {
  const url = urlOf(baseURL);
  if (!url) return undefined;
  return PRESETS.find(({ baseURL, hosts, path }) =>
    hosts
      ? hosts.some((end) => url.hostname.endsWith(end) || end === `:${url.port}`) ||
        (path && url.pathname.includes(path))
      : new URL(baseURL).hostname === url.hostname,
  );
}
