// What the engine is allowed to use: the key, the network and the workspace.
import { computed, signal } from "@preact/signals";
import type { Options } from "loupe";
import { embedded } from "../storage/embedded";
import { tell } from "./alerts";
import { mayRun } from "./consent";
import { loupe } from "./engine";
import { parseHeaders, secrets } from "./secrets";
import { serviceKeys } from "./service-keys";
import { files, setFile } from "./workspace";

export const relayAvailable = signal(false);
export const relayWanted = signal(true);
/** The origins that have been reached through the relay. */
export const relayed = signal<string[]>([]);

const relayKnown = loupe.hasRelay().then((available) => {
  relayAvailable.value = available && !embedded; // or any site could borrow it
});

/** The user's answers about origins that tools wanted. They last as long as the tab. */
export const originVerdicts = signal<Record<string, boolean>>({});
export const originQuestions = signal<{ origin: string; answer(allowed: boolean): void }[]>([]);

function askOrigin(origin: string, signal: AbortSignal | undefined): boolean | Promise<boolean> {
  return (
    originVerdicts.value[origin] ??
    new Promise((resolve) => {
      const close = (allowed: boolean) => {
        originQuestions.value = originQuestions.value.filter((question) => question.answer !== answer);
        resolve(allowed);
      };
      const answer = (allowed: boolean) => {
        originVerdicts.value = { ...originVerdicts.value, [origin]: allowed };
        close(allowed);
      };
      signal?.addEventListener("abort", () => close(false));
      originQuestions.value = [...originQuestions.value, { origin, answer }];
    })
  );
}

/** What decides which tools a project has. It asks the user nothing, and gives a project that may not run nothing. */
export const toolkitAccess = computed<Options>(() =>
  !mayRun.value
    ? {}
    : {
        secrets: serviceKeys.value,
        relay: relayAvailable.value && relayWanted.value,
        allowOrigins: Object.keys(originVerdicts.value).filter((origin) => originVerdicts.value[origin]),
      },
);

export async function accessOptions(signal?: AbortSignal): Promise<Options> {
  await relayKnown;
  if (!mayRun.value) {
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
    askOrigin: (origin) => askOrigin(origin, signal),
    files: files.value,
    onFileChange: setFile,
  };
}
