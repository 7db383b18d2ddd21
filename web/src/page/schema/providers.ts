// The tools as each provider would get them. They are asked for only while they are shown.

import { computed, effect, signal } from "@preact/signals";
import type { Mark, ProviderView } from "loupe";
import { messageOf } from "../../api/engine/messages";
import { oneAtATime } from "../../document/values";
import { toolkitAccess } from "../state/access";
import { advice } from "../state/advice";
import { loupe } from "../state/engine";
import { project } from "../state/project";

export const showsProviders = signal(false);
export const providerViews = signal<ProviderView[]>([]);
export const providersFailure = signal("");
export const chosenProvider = signal<string | undefined>(undefined);

/** The one that was chosen, or else the project's own. */
export const shownProvider = computed(() => {
  const views = showsProviders.value ? providerViews.value : [];
  return views.find(({ title }) => title === chosenProvider.value) ?? views.find(({ in_use }) => in_use) ?? views[0];
});

/** Such as "1 refused, 2 ignored", and empty if there are no marks. */
export function tallyOf(marks: Mark[]): string {
  const counts = ["refused", "ignored"].map((kind) => [marks.filter(({ effect }) => effect === kind).length, kind]);
  return counts.flatMap(([count, kind]) => (count ? [`${count} ${kind}`] : [])).join(", ");
}

const askAgain = oneAtATime(async () => {
  try {
    providerViews.value = await loupe.providers(project.peek(), toolkitAccess.peek());
    providersFailure.value = "";
  } catch (error) {
    providerViews.value = [];
    providersFailure.value = messageOf(error);
  }
});

// Advice comes once typing rests, and only for code that may be executed.
effect(() => {
  if (showsProviders.value && advice.value) void askAgain();
  else providerViews.value = [];
});
