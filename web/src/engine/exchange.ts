import type { ToolRequest } from "./messages";

/** How long a finished reply's connection gets to close by itself, so that it can be used again. */
const LINGER_MS = 2000;

export type Outgoing = ToolRequest & { signal: AbortSignal };

export interface Incoming {
  status: number;
  header: Record<string, string>;
  body: ReadableStream<Uint8Array> | null;
}

export type Transport = (request: Outgoing) => Promise<Incoming>;

/** Fetches from this worker, with no cookies and no referrer. */
export const directly: Transport = async ({ url, ...request }) => {
  const response = await fetch(url, { ...request, credentials: "omit", referrerPolicy: "no-referrer" });
  return { status: response.status, header: Object.fromEntries(response.headers), body: response.body };
};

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

  async function send(): Promise<string> {
    const request = {
      method,
      url,
      headers: JSON.parse(headers) ?? {},
      body: body.length > 0 ? body : undefined,
      signal: aborter.signal,
    };
    const { status, header, body: stream } = await transport(request);
    reader = stream?.getReader();
    return JSON.stringify({ status, header });
  }

  return {
    /** JSON for the status and the headers. */
    head: send(),
    /** The next piece of the body, or undefined at its end. */
    read: async () => (await reader?.read())?.value,
    close(cancelled: boolean): void {
      const timer = setTimeout(() => aborter.abort(), cancelled ? 0 : LINGER_MS);
      reader
        ?.read()
        .then(({ done }) => done && clearTimeout(timer))
        .catch(() => {});
    },
  };
}
