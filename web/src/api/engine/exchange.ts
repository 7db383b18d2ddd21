import type { ToolRequest } from "./messages";

const LINGER_MS = 2000;

export type Outgoing = ToolRequest & { signal: AbortSignal };

export interface Incoming {
  status: number;
  header: Record<string, string>;
  body: ReadableStream<Uint8Array> | null;
}

export type Transport = (request: Outgoing) => Promise<Incoming>;

const ANONYMOUSLY = { credentials: "omit", referrerPolicy: "no-referrer" } as const;

/** Fetches from this worker. A redirect is the answer: the engine decides whether the key and the prompt follow it. */
export const directly: Transport = async (outgoing) => {
  const { url, ...request } = outgoing;
  const response = await fetch(url, { ...request, ...ANONYMOUSLY, redirect: "manual" });
  if (response.type !== "opaqueredirect")
    return { status: response.status, header: Object.fromEntries(response.headers), body: response.body };
  return { status: 307, header: { location: await destinationOf(outgoing) }, body: null };
};

/**
 * A browser shows where a redirect leads only by following it, so a request that holds nothing private goes
 * ahead: it has no header, query or prompt. Returns "" if that request cannot tell.
 */
async function destinationOf({ url, method, body, signal }: Outgoing): Promise<string> {
  const { origin, pathname } = new URL(url);
  if (/[^/]{20}/.test(pathname)) return ""; // so long a part may be a key, which the redirect may pass on
  try {
    const response = await fetch(origin + pathname, { method, body: body && "{}", signal, ...ANONYMOUSLY });
    await response.body?.cancel();
    return response.redirected ? response.url : "";
  } catch {
    return "";
  }
}

/** A name and a value in turn. In a response neither can hold a line break. */
const asLines = (headers: Record<string, string>) => Object.entries(headers).flat().join("\n");

/** One HTTP request, in a form that the engine can drive. */
export function exchange(
  transport: Transport,
  method: string,
  url: string,
  headers: string,
  body: Uint8Array<ArrayBuffer>,
) {
  const aborter = new AbortController();
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  /** The next piece of the body, or undefined at its end. */
  const read = async () => (await reader?.read())?.value;

  async function send(): Promise<[status: number, headers: string, opening: Uint8Array | undefined]> {
    const request = {
      method,
      url,
      headers: JSON.parse(headers) ?? {},
      body: body.length > 0 ? body : undefined,
      signal: aborter.signal,
    };
    const { status, header, body: stream } = await transport(request);
    reader = stream?.getReader();
    // A stream that has failed fails again on the next read, where the engine expects it to.
    return [status, asLines(header), status === 200 ? await read().catch(() => undefined) : undefined];
  }

  return {
    /** A success comes with its body's first piece, which spares the engine one waking. */
    head: send(),
    read,
    close(cancelled: boolean): void {
      if (cancelled) aborter.abort();
      else linger(aborter, read());
    },
  };
}

const lingering = new Set<AbortController>();
let isSweepDue = false;

/** Gives a finished reply's connection up to LINGER_MS to close by itself, so that it can be used again. */
function linger(aborter: AbortController, rest: Promise<Uint8Array | undefined>): void {
  lingering.add(aborter);
  rest.then((piece) => piece ?? lingering.delete(aborter)).catch(() => {});
  if (isSweepDue) return;
  isSweepDue = true;
  setTimeout(() => {
    for (const open of lingering) open.abort();
    lingering.clear();
    isSweepDue = false;
  }, LINGER_MS);
}
