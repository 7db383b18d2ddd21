// The experiment as it stands: the project's cases and arms, with the results that belong to them.

import { computed } from "@preact/signals";
import { current } from "../../document/library";
import { arms } from "./arms";
import { cases, repeats } from "./design";
import { resultsOf } from "./results";
import { compared, review, type Score, scoreArm } from "./score";

const MOST_RUNS = 20_000;

const usable = computed(() => (arms.value?.[0]?.fault ? [] : (arms.value ?? []).filter(({ fault }) => !fault)));

export const reviewed = computed(() => review(cases.value, usable.value));
const asked = computed(() => reviewed.value.filter(({ fault }) => !fault).map(({ expected }) => expected));

/** What keeps the whole experiment from being run. */
export const obstacle = computed(() => {
  const runs = asked.value.length * usable.value.length * repeats.value;
  if (runs <= MOST_RUNS) return arms.value?.[0]?.fault;
  return `That makes ${runs} runs, and the limit is ${MOST_RUNS}. Use fewer repeats, variants or cases.`;
});

/** The baseline's score and then each usable variant's. It is undefined until they are known. */
export const scores = computed<Score[] | undefined>(() => {
  if (!arms.value || obstacle.value) return undefined;
  const loaded = usable.value.flatMap((arm) => {
    const trials = resultsOf(current.value).trialsOf(arm.key);
    return trials ? [{ arm, trials }] : [];
  });
  if (loaded.length < usable.value.length) return undefined;
  return compared(loaded.map(({ arm, trials }) => scoreArm(arm, asked.value, repeats.value, trials)));
});
