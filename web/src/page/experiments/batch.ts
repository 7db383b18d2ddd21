// Makes the runs that an experiment still lacks. They go on while the playground is shown.

import { computed, effect, signal } from "@preact/signals";
import type { Options } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { originOf } from "../../api/presets";
import { current } from "../../document/library";
import { parseHeaders, secretsOf } from "../../document/secrets";
import { accessOptions } from "../state/access";
import { mayRun } from "../state/project";
import { type Arm, quietAccess } from "./arms";
import { concurrency } from "./design";
import { Pacer } from "./pacer";
import { resultsOf } from "./results";
import type { Job } from "./score";
import { runTrial, type Trial } from "./trial";

const MOST_FAILURES_IN_A_ROW = 5;
/** How long to hold back after a 429 that the client's own retries did not get past. */
const RATE_LIMIT_REST_MS = 5000;

/** Set while runs are being made. */
export const progress = signal<{ done: number; total: number; slowed: boolean } | undefined>(undefined);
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

/** An arm gets the key and headers that were entered for its own endpoint's origin, and no others. */
function secretsFor({ project }: Arm): Options {
  const { apiKey, headers } = secretsOf(originOf(project.model?.base_url));
  return { apiKey, headers: parseHeaders(headers).headers };
}

export async function runBatch(jobs: Job[]): Promise<void> {
  if (progress.value || !mayRun.value) return;
  aborter = new AbortController();
  const { signal } = aborter;
  const state = { done: 0, total: jobs.length, slowed: false };
  const report = (changes: Partial<typeof state>) => (progress.value = { ...Object.assign(state, changes) });
  haltedBecause.value = "";
  report({});

  const results = resultsOf(current.value);
  const { relay, onRelay } = await accessOptions();
  const access = { ...quietAccess.value, relay, onRelay, signal };
  const pacer = new Pacer(concurrency.value, signal);
  const failuresInARow = new Map<Arm, number>();
  const slowDown = (ms: number) => {
    pacer.holdBack(ms);
    report({ slowed: true });
  };

  function heed(arm: Arm, failure: Trial["failure"]): void {
    const failures = failure ? (failuresInARow.get(arm) ?? 0) + 1 : 0;
    failuresInARow.set(arm, failures);
    if (failure?.status === 401 || failure?.status === 403) throw new Error(failure.message);
    if (failures >= MOST_FAILURES_IN_A_ROW) throw new Error(`${failures} failures in a row. Last, ${failure?.message}`);
    if (failure?.status === 429) slowDown(RATE_LIMIT_REST_MS);
  }

  async function work({ arm, prompt, repeat }: Job): Promise<void> {
    try {
      const trial = await runTrial(arm, prompt, { ...access, ...secretsFor(arm) }, slowDown);
      if (!trial) return;
      results.keep([arm.key, prompt, repeat], trial);
      report({ done: state.done + 1 });
      heed(arm, trial.failure);
    } catch (error) {
      if (!signal.aborted) haltedBecause.value = `Stopped early at “${arm.variant.name}”: ${messageOf(error)}`;
      stopBatch();
    } finally {
      pacer.leave();
    }
  }

  const started: Promise<void>[] = [];
  for (const job of jobs) {
    if (!(await pacer.enter())) break;
    started.push(work(job));
  }
  await Promise.all(started);
  await results.saved();
  progress.value = undefined;
}
