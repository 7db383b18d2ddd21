// Has the service make the trials that an experiment lacks, and keeps them. That goes on while the playground is shown.

import { computed, effect, signal } from "@preact/signals";
import type { ExperimentProgress, Report } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { originOf } from "../../api/presets";
import { current } from "../../document/library";
import { parseHeaders, secretsOf } from "../../document/secrets";
import { accessOptions } from "../state/access";
import { loupe } from "../state/engine";
import { mayRun } from "../state/project";
import { experiment } from "./design";
import { resultsOf } from "./results";
import { isRemembered, quietAccess, rememberVariants, report, standing } from "./standing";

/** Set while trials are being made. */
export const progress = signal<Pick<ExperimentProgress, "done" | "total" | "slowed"> | undefined>(undefined);
export const isBusy = computed(() => progress.value !== undefined);
/** Why the last batch ended early, unless the user stopped it. */
export const haltedBecause = signal("");

let aborter: AbortController | undefined;

export function stopBatch(): void {
  aborter?.abort();
}

effect(() => {
  void [current.value, mayRun.value];
  haltedBecause.value = "";
  stopBatch();
});

function keyOf(origin: string) {
  const { apiKey, headers } = secretsOf(origin);
  return [origin, { apiKey, headers: parseHeaders(headers).headers }] as const;
}

export async function runBatch(): Promise<void> {
  if (progress.value || !mayRun.value || !report.value || isRemembered.value) return;
  aborter = new AbortController();
  const { signal } = aborter;
  const [results, design] = [resultsOf(current.value), experiment.value];
  haltedBecause.value = "";
  progress.value = { done: 0, total: report.value.pending, slowed: false };
  /** The project may have been edited meanwhile. */
  const show = (next: Report | undefined) => {
    const same = next?.variants.every(({ key }, i) => key === report.value?.variants[i]?.key);
    if (same && design === experiment.value) report.value = next;
  };
  const onProgress = (item: ExperimentProgress) => {
    if (item.record) results.keep(item.record);
    progress.value = item;
    show(item.report);
  };
  try {
    const [asked, { onRelay }] = await Promise.all([standing(), accessOptions()]);
    const keys = Object.fromEntries(asked.variants.map(({ endpoint }) => keyOf(originOf(endpoint?.base_url))));
    rememberVariants();
    const last = await loupe.experiment(asked, { ...quietAccess.value, onRelay, keys, signal, onProgress });
    show(last);
    haltedBecause.value = last.halted ?? "";
  } catch (error) {
    if (!signal.aborted) haltedBecause.value = `Stopped early: ${messageOf(error)}`;
  }
  await results.saved();
  progress.value = undefined;
}
