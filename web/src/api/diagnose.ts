// Says why an endpoint cannot be used. The engine judges whatever the server
// answers; this adds what only the browser knows when no answer comes, since
// every such failure is the same TypeError.
import { type Preset, presetOf } from "./presets";
import type { Model, Probe } from "./types.gen";

export interface Diagnosis {
  cause: Exclude<Probe["cause"], "unreachable"> | "not_listening" | "cors" | "mixed_content" | "local_network";
  summary: string;
  fix?: string;
  /** A command or value to copy. */
  command?: string;
  /** What the server or the browser said. */
  evidence?: string;
}

const PROBE_TIMEOUT_MS = 10_000;
const RELAY_FIX = "Or serve Loupe with its relay: ./build.sh serve -relay";

export async function diagnose(probe: Probe, model: Model, hasHeaders: boolean): Promise<Diagnosis> {
  const preset = presetOf(model.base_url);
  const { cause, evidence } = probe;
  if (cause === "unreachable") return { ...(await whyUnreachable(probe, preset, hasHeaders)), evidence };
  return { cause, evidence, ...advice(probe, model, preset) };
}

function advice({ cause, models, base_url }: Probe, model: Model, preset?: Preset): Omit<Diagnosis, "cause"> {
  switch (cause) {
    case "ok":
      return { summary: `Connected: ${model.id || "the model"} answered, and called the test tool.` };
    case "no_call":
      return {
        summary: "Connected, but the model answered without calling the test tool.",
        fix: `It may be too small to choose tools, or the server may not read its calls. ${preset?.enableTools ?? ""}`.trim(),
      };
    case "bad_key":
      return {
        summary: "The endpoint refused the key.",
        fix: "Enter a key for this endpoint. A key is kept only for the origin that it was entered for.",
      };
    case "redirect":
      return {
        summary: "The endpoint redirects, and Loupe does not follow.",
        fix: "Set the base URL to the address that it leads to, if you trust that with your key and prompts.",
      };
    case "wrong_path":
      return base_url || preset
        ? {
            summary: "The server is there, but not at this path.",
            fix: "Set the base URL to:",
            command: base_url ?? preset?.baseURL,
          }
        : { summary: "The server is there, but not at this path.", fix: "Check the base URL. Most end in /v1." };
    case "wrong_api":
      return {
        summary: `The server does not serve the ${model.api === "responses" ? "Responses" : "Chat Completions"} API.`,
        fix: "Choose the other API.",
      };
    case "unknown_model":
      return {
        summary: model.id ? `The endpoint has no model named ${model.id}.` : "No model is chosen.",
        fix: models?.length
          ? `It has: ${models.slice(0, 20).join(", ")}${models.length > 20 ? ", …" : ""}`
          : "Check the model id.",
        command: model.id ? preset?.getModel?.(model.id) : undefined,
      };
    case "no_tools":
      return {
        summary: "The model answers, but takes no tools.",
        fix: preset?.enableTools ?? "Choose a model that supports tool calling.",
      };
    default:
      return { summary: "The endpoint could not be used." };
  }
}

async function whyUnreachable(probe: Probe, preset: Preset | undefined, hasHeaders: boolean): Promise<Diagnosis> {
  const target = new URL(probe.url ?? "");
  const space = addressSpace(target.hostname);
  if (await answersAtAll(target)) {
    const general = `The server must send Access-Control-Allow-Origin for ${location.origin}. Some leave it off only their errors, so check the key too. ${RELAY_FIX}`;
    const { fix, command } = preset?.allowOrigin?.(location.origin) ?? { fix: general };
    return {
      cause: "cors",
      summary: `${target.host} answers, but does not let this page read it (CORS).`,
      fix: hasHeaders ? `Try first without your own headers, which the server must allow too. ${fix}` : fix,
      command,
    };
  }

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
    command: preset?.start,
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

type AddressSpace = "loopback" | "local" | "public";

function addressSpace(hostname: string): AddressSpace {
  if (/^(127(\.\d+){3}|0\.0\.0\.0|\[::1\]|(.+\.)?localhost)$/.test(hostname)) return "loopback";
  const local = /^(10(\.\d+){3}|(192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|\[f[cd].*|.+\.local)$/;
  return local.test(hostname) ? "local" : "public";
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
