// Says why an endpoint cannot be used. The engine judges whatever the server
// answers; this adds what only the browser knows when no answer comes, since
// every such failure is the same TypeError.
import { type AddressSpace, addressSpace, presetOf } from "./presets";
import type { Probe } from "./types.gen";

export interface Diagnosis extends Omit<Probe, "cause"> {
  cause: Exclude<Probe["cause"], "unreachable"> | "not_listening" | "cors" | "mixed_content" | "local_network";
}

const PROBE_TIMEOUT_MS = 10_000;

export async function diagnose({ cause, ...found }: Probe, hasHeaders: boolean): Promise<Diagnosis> {
  if (cause !== "unreachable") return { cause, ...found };
  const target = new URL(found.url ?? "");
  const reason = (await answersAtAll(target))
    ? refusedPage(target, location.origin, hasHeaders)
    : await whyUnanswered(target, found.command);
  return { ...reason, url: found.url, evidence: found.evidence };
}

/** For a server that answers, but not to a page of this origin. */
export function refusedPage(target: URL, origin: string, hasHeaders: boolean): Diagnosis {
  const preset = presetOf(target.href);
  const fix =
    preset?.allowOrigin ??
    `The server must send Access-Control-Allow-Origin for ${origin}. Some leave it off only their errors, so check the key too. Or serve Loupe with its relay: ./build.sh serve -relay`;
  return {
    cause: "cors",
    summary: `${target.host} answers, but does not let this page read it (CORS).`,
    fix: hasHeaders ? `Try first without your own headers, which the server must allow too. ${fix}` : fix,
    command: preset?.allowOriginCommand?.replace("{origin}", origin),
  };
}

async function whyUnanswered(target: URL, startCommand?: string): Promise<Diagnosis> {
  const space = addressSpace(target.hostname);
  const permission = await localNetworkPermission(space);
  // A browser that has the permission lets a secure page call plain http on the local network.
  const exempt = space === "loopback" ? !isSafari() : space === "local" && permission !== undefined;
  if (location.protocol === "https:" && target.protocol === "http:" && !exempt) {
    return {
      cause: "mixed_content",
      summary: "This page is https, so the browser will not call a plain http address (mixed content).",
      fix: "Use an https address for the endpoint, or open Loupe from http://localhost with ./build.sh serve.",
    };
  }
  if (permission === "denied" && addressSpace(location.hostname) === "public") {
    return {
      cause: "local_network",
      summary: "The browser does not let this page reach your own machine or network.",
      fix: isSecureContext
        ? "Allow local network access in this site's settings, beside the address bar, and test again."
        : "Only an https page may ask for that. Open Loupe over https, or from http://localhost.",
    };
  }
  const unanswered = permission === "prompt" && addressSpace(location.hostname) === "public";
  return {
    cause: "not_listening",
    summary: `Nothing answers at ${target.host}.`,
    fix: [
      unanswered && "If the browser asks for local network access, allow it.",
      space === "public" ? "Check the address and your connection." : "Check the port, and that the server is running.",
      target.protocol === "https:" && space !== "public" && "A local server mostly speaks http, not https.",
    ]
      .filter(Boolean)
      .join(" "),
    command: startCommand,
  };
}

/** A no-cors request cannot be read, but it succeeds if a server answers. It carries no key. */
function answersAtAll(target: URL): Promise<boolean> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  return fetch(target, {
    mode: "no-cors",
    credentials: "omit",
    referrerPolicy: "no-referrer",
    cache: "no-store",
    signal,
  }).then(
    () => true,
    () => false,
  );
}

/** Undefined for a public address, and in a browser that has no such permission. */
async function localNetworkPermission(space: AddressSpace): Promise<PermissionState | undefined> {
  if (space === "public") return undefined;
  for (const name of [`${space}-network`, "local-network-access"]) {
    try {
      return (await navigator.permissions.query({ name: name as PermissionName })).state;
    } catch {
      // not a permission of this browser
    }
  }
  return undefined;
}

function isSafari(): boolean {
  return /^(?!.*(Chrome|Chromium|Android)).*Safari/.test(navigator.userAgent);
}
