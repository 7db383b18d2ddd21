// The experiment as the project holds it.

import { computed } from "@preact/signals";
import type { Experiment, Variant } from "loupe";
import { patched } from "../../document/values";
import { changeProject, project } from "../state/project";

export const experiment = computed<Experiment>(() => project.value.experiment ?? {});
export const cases = computed(() => experiment.value.cases ?? []);
export const variants = computed(() => experiment.value.variants ?? []);

export function changeExperiment(changes: Partial<Experiment>): void {
  changeProject({ experiment: patched(experiment.value, changes) });
}

/** The experiment with a variant replaced or removed. The cases that it was drafted from go on knowing it. */
export function withVariant(position: number, next: Variant | undefined): Experiment {
  const before = variants.value[position]?.name;
  const renamed = cases.value.map((given) => {
    const names = given.shown_to?.flatMap((name) => (name === before ? (next?.name ?? []) : name));
    return names ? patched(given, { shown_to: names.length > 0 ? names : undefined }) : given;
  });
  return patched(experiment.value, {
    variants: variants.value.toSpliced(position, 1, ...(next ? [next] : [])),
    cases: experiment.value.cases && renamed,
  });
}

/** Adds a variant without each of these tools, where there is none yet. */
export function leaveEachOut(tools: string[]): void {
  const added = tools
    .filter((tool) => !variants.value.some((variant) => leftOutBy(variant) === tool))
    .map((tool) => ({ name: `Without ${tool}`, exclude_tools: [tool], skip_excluded_cases: true }));
  changeExperiment({ variants: [...variants.value, ...added] });
}

/** The tool that a variant leaves out, if it is as leaveEachOut made it. */
export function leftOutBy({ name, exclude_tools, skip_excluded_cases, ...others }: Variant): string | undefined {
  const [tool, ...more] = exclude_tools ?? [];
  const untouched = name === `Without ${tool}` && skip_excluded_cases && more.length + Object.keys(others).length === 0;
  return untouched ? tool : undefined;
}
