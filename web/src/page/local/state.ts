// The weights in this browser, and the model's reading ahead.
import { computed, effect, signal } from "@preact/signals";
import type { Hardware, Progress, StoredWeights } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { readSetting, writeSetting } from "../../document/settings";
import { toolkitAccess } from "../state/access";
import { description, isStale } from "../state/description";
import { loupe } from "../state/engine";
import { mayRun, project } from "../state/project";
import { isRunning } from "../state/run";
import { memories, session } from "../state/session";
import { view } from "../state/view";
import { isLocal, LOCAL_MODEL } from "./model";

/** Typing must rest this long before the model is set to work. */
export const REST_MS = 600;

export const stored = signal<StoredWeights[] | undefined>(undefined);
export const download = signal<{ progress?: Progress; stop(): void } | undefined>(undefined);
export const failure = signal("");
export const hardware = signal<Hardware | undefined>(undefined);
export const gpuWanted = signal(readSetting<boolean>("localStorage", "gpu") ?? true);

export const chosenID = computed(() => project.value.model?.id || LOCAL_MODEL.id);
export const isReady = (id: string) => Boolean(stored.value?.some((weights) => weights.id === id && weights.ready));

const refresh = async () => (stored.value = await loupe.localModel.stored());

/** Does something to the stored weights, and shows what came of it. */
export async function changeWeights(change: () => Promise<unknown>): Promise<void> {
  failure.value = "";
  try {
    await change().finally(refresh);
  } catch (error) {
    if ((error as Error).name !== "AbortError") failure.value = asSentence(error);
  }
}

export const asSentence = (error: unknown) =>
  `${messageOf(error).replace(/^the|^this/, (word) => `T${word.slice(1)}`)}.`;

export async function startDownload(): Promise<void> {
  const aborter = new AbortController();
  const stop = () => aborter.abort();
  download.value = { stop };
  void navigator.storage?.persist(); // asks the browser not to evict it
  const onProgress = (progress: Progress) => (download.value = { progress, stop });
  await changeWeights(() => loupe.localModel.download({ signal: aborter.signal, onProgress }));
  download.value = undefined;
}

export function wantGPU(wanted: boolean): void {
  writeSetting("localStorage", "gpu", wanted);
  gpuWanted.value = wanted;
}

void changeWeights(async () => {});
addEventListener("focus", () => void refresh().catch(() => {})); // another tab may have changed them
effect(() => void loupe.localModel.limit({ gpu: gpuWanted.value }).catch(() => {}));

const mayReadAhead = computed(
  () => isLocal(project.value.model) && isReady(chosenID.value) && mayRun.value && view.value === "playground",
);

// Reading the tools is most of a run's time, so it is done while the visitor types. A run reports any fault.
effect(() => {
  if (!mayReadAhead.value || isRunning.value || !description.value || isStale.value) return;
  void gpuWanted.value;
  const aborter = new AbortController();
  const { events, record } = session.value;
  const conversation = { history: events.slice(), sessionState: record.value.editedState, memories: memories.value };
  const [sent, options] = [project.value, { ...toolkitAccess.value, ...conversation, signal: aborter.signal }];
  const readAhead = async () => (hardware.value = await loupe.localModel.prepare(sent, options));
  const timer = setTimeout(() => readAhead().catch(() => {}), REST_MS);
  return () => {
    clearTimeout(timer);
    aborter.abort();
  };
});
