/** How long a finished reply's connection gets to close by itself, so that it can be used again. */
const LINGER_MS = 2000;

/** One HTTP request, in a form that the engine can drive. It carries no cookies and no referrer. */
export function exchange(method: string, url: string, headers: string, body: Uint8Array<ArrayBuffer>) {
  const aborter = new AbortController();
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;

  async function send(): Promise<string> {
    const response = await fetch(url, {
      method,
      headers: JSON.parse(headers) ?? {},
      body: body.length > 0 ? body : undefined,
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal: aborter.signal,
    });
    reader = response.body?.getReader();
    const header: Record<string, string> = Object.fromEntries(response.headers);
    if (response.redirected) header[":url"] = response.url;
    return JSON.stringify({ status: response.status, header });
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
