import type { ToolRequest, ToolResponse } from "./engine/messages";

/** One byte past the engine's limit, which is the engine's to report. */
const MOST_BYTES = (50 << 20) + 1;

/**
 * Fetches for a tool, without cookies. A page cannot see where a redirect leads
 * before following it, so the request is made from a frame whose policy allows
 * the given origins and no others.
 */
export async function confinedFetch(
  { url, ...request }: ToolRequest,
  origins: string[],
  signal?: AbortSignal,
): Promise<ToolResponse> {
  const frame = document.createElement("iframe");
  frame.hidden = true;
  document.documentElement.append(frame);
  try {
    const inside = frame.contentWindow;
    if (!inside) throw new Error("this page may not open frames");
    const policy = inside.document.createElement("meta");
    policy.httpEquiv = "Content-Security-Policy";
    // A policy cannot spell an IPv6 address, so a request to one follows no redirect at all.
    const spellable = (origin: string) => /^https?:\/\/[a-z\d.-]+(:\d+)?$/.test(origin);
    const confined = spellable(new URL(url).origin);
    policy.content = `connect-src ${origins.filter(spellable).join(" ")}`;
    if (confined) inside.document.head.append(policy);

    const redirect = confined ? "follow" : "error";
    const response = await inside.fetch(url, {
      ...request,
      redirect,
      signal,
      credentials: "omit",
      referrerPolicy: "no-referrer",
    });
    const pieces: BlobPart[] = [];
    const reader = response.body?.getReader();
    for (let size = 0; reader && size < MOST_BYTES; ) {
      const { value } = await reader.read();
      if (!value) break;
      pieces.push(value);
      size += value.length;
    }
    const header = Object.fromEntries(response.headers);
    if (response.redirected) header[":url"] = response.url; // host.RedirectedTo
    return { status: response.status, header, body: new Blob(pieces) };
  } finally {
    frame.remove();
  }
}
