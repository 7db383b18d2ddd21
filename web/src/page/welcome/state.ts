import { computed, effect, signal } from "@preact/signals";
import type { Document } from "../../document/document";
import { embedded } from "../../document/embedded";
import { current, documents } from "../../document/library";
import { starterProject } from "../../document/starters";
import { project } from "../state/project";
import { isRunning } from "../state/run";
import { session } from "../state/session";
import { pane } from "../state/view";

const isStarter = computed(
  () =>
    JSON.stringify({ ...project.value, prompt: undefined }) ===
    JSON.stringify({ ...starterProject(), prompt: undefined }),
);

/** The recorded run stands in the trace for as long as it is true of the project, and the project has no run of its own. */
export const showsRecordedRun = computed(
  () =>
    !embedded &&
    isStarter.value &&
    !isRunning.value &&
    session.value.events.length === 0 &&
    current.value.sessions.all.size === 0,
);

/** The document above which the welcome stands. It stays through edits, which would otherwise move the page. */
export const welcomed = signal<Document | undefined>(undefined);

export const showsWelcome = computed(() => welcomed.value === current.value);

/** Welcomes a visitor who has no work here and followed no link. */
export function welcomeNewcomer(): void {
  if (documents.value.length > 0 || !showsRecordedRun.value) return;
  welcomed.value = current.value;
  if (matchMedia("(width >= 960px)").matches) return;
  // With room for one pane, the run says most, and the visitor's own needs the welcome's room too.
  pane.value = "trace";
  effect(() => {
    if (isRunning.value) welcomed.value = undefined;
  });
}
