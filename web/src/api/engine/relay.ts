// The page's side of the relay that serve.go offers. Its protocol is in web/relay/doc.go.
import type { Incoming, Outgoing } from "./exchange";

/** The relay's token, or undefined if the site has no relay. */
export async function relayToken(site: string): Promise<string | undefined> {
  try {
    return (await (await fetch(new URL("relay.json", site), { cache: "no-store" })).json()).token;
  } catch {
    return undefined;
  }
}

let token: string | undefined;

/**
 * Returns undefined if the relay is off or may not reach this host, which the browser perhaps can.
 * A redirect is the answer, since only the engine knows where a key may go.
 */
export async function throughRelay(site: string, request: Outgoing): Promise<Incoming | undefined> {
  const known = token;
  token ??= await relayToken(site);
  if (!token) return undefined;
  const response = await fetch(new URL("relay", site), {
    method: "POST",
    headers: {
      "x-relay-token": token,
      "x-relay-url": new URL(request.url).href,
      "x-relay-method": request.method,
      "x-relay-headers": encodeURIComponent(JSON.stringify(request.headers)),
      "x-relay-redirect": "manual",
    },
    body: request.body,
    signal: request.signal,
  });
  const status = response.headers.get("x-relay-status");
  if (status) {
    const header = JSON.parse(decodeURIComponent(response.headers.get("x-relay-headers") ?? "{}"));
    return { status: Number(status), header, body: response.body };
  }
  const [refusal, reason] = [response.headers.get("x-relay-error"), await response.text()];
  if (refusal === "blocked") return undefined;
  if (known && (refusal === "token" || refusal === null)) {
    token = undefined; // the server has been restarted
    return throughRelay(site, request);
  }
  throw new Error(`the relay says: ${reason.trim()}`);
}
