// What the engine is allowed to use: the key, the network, and the open document's files and cache.

import { computed, signal } from "@preact/signals";
import type { Options } from "loupe";
import { originOf } from "../../api/presets";
import { tell } from "../../document/alerts";
import type { Document } from "../../document/document";
import { embedded } from "../../document/embedded";
import { current } from "../../document/library";
import { parseHeaders, secretsOf } from "../../document/secrets";
import { serviceKeys } from "../../document/service-keys";
import { loupe } from "./engine";
import { files, mayRun, project } from "./project";

export const endpointOrigin = computed(() => originOf(project.value.model?.base_url));
export const secrets = computed(() => secretsOf(endpointOrigin.value));

export const relayAvailable = signal(false);
export const relayWanted = signal(true);
/** The origins that have been reached through the relay. */
export const relayed = signal<string[]>([]);

const relayKnown = loupe.hasRelay().then((available) => {
  relayAvailable.value = available && !embedded; // or any site could borrow it
});

export const originQuestions = signal<{ origin: string; answer(allowed: boolean): void }[]>([]);

function askOrigin({ origins }: Document, origin: string, signal: AbortSignal | undefined): boolean | Promise<boolean> {
  return (
    origins.value[origin] ??
    new Promise((resolve) => {
      const close = (allowed: boolean) => {
        originQuestions.value = originQuestions.value.filter((question) => question.answer !== answer);
        resolve(allowed);
      };
      const answer = (allowed: boolean) => {
        origins.value = { ...origins.value, [origin]: allowed };
        close(allowed);
      };
      signal?.addEventListener("abort", () => close(false));
      originQuestions.value = [...originQuestions.value, { origin, answer }];
    })
  );
}

/** What decides which tools a project has. It asks the user nothing, and gives a project that may not run nothing. */
export const toolkitAccess = computed<Options>(() => {
  const origins = current.value.origins.value;
  const allowOrigins = Object.keys(origins).filter((origin) => origins[origin]);
  const relay = relayAvailable.value && relayWanted.value;
  return mayRun.value ? { secrets: serviceKeys.value, relay, allowOrigins, files: files.value } : {};
});

function changeFile({ workspace }: Document, path: string, data: Uint8Array | undefined): void {
  const displaced = workspace.writeForTool(path, data);
  const offer = displaced && { label: "Restore it", take: () => workspace.restore(displaced) };
  if (offer) tell(`A tool ${data ? "replaced" : "deleted"} ${path}. The earlier version is kept under Files.`, offer);
}

/** All that a call of the engine may use. It stays with the document that was open when it was asked for. */
export async function accessOptions(signal?: AbortSignal): Promise<Options> {
  const document = current.value;
  await relayKnown;
  if (!mayRun.value || document !== current.value) {
    if (secrets.value.apiKey || secrets.value.headers)
      tell("Your key is not sent until you allow this project to run.");
    return { signal };
  }
  return {
    ...toolkitAccess.value,
    signal,
    apiKey: secrets.value.apiKey,
    headers: parseHeaders(secrets.value.headers).headers,
    onRelay(origin) {
      if (!relayed.value.includes(origin)) relayed.value = [...relayed.value, origin];
    },
    askOrigin: (origin) => askOrigin(document, origin, signal),
    onFileChange: (path, data) => changeFile(document, path, data),
    cache: document.cache,
    scope: `${document.id} ${document.session.value.root}`,
  };
}
