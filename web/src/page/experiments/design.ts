// The experiment as the project holds it, and the project that each variant stands for.

import { computed } from "@preact/signals";
import type { Experiment, Project, Variant } from "loupe";
import { patched } from "../../document/values";
import { changeProject, project } from "../state/project";

export const REPEATS = { usual: 3, most: 100 };
export const CONCURRENCY = { usual: 4, most: 16 };
export const BASELINE: Variant = { name: "Baseline" };

const bounded = (value: number | undefined, { usual, most }: typeof REPEATS) =>
  Math.min(Math.max(1, Math.floor(value || usual)), most);

export const experiment = computed<Experiment>(() => project.value.experiment ?? {});
export const cases = computed(() => experiment.value.cases ?? []);
export const variants = computed(() => experiment.value.variants ?? []);
export const repeats = computed(() => bounded(experiment.value.repeats, REPEATS));
export const concurrency = computed(() => bounded(experiment.value.concurrency, CONCURRENCY));

export function changeExperiment(changes: Partial<Experiment>): void {
  changeProject({ experiment: patched(experiment.value, changes) });
}

/** The project with a variant's changes, and without what has no effect on a request. */
export function projectWith(variant: Variant, base: Project): Project {
  const { prompt: _prompt, lesson: _lesson, recording: _recording, ...rest } = base;
  const agent = { ...base.agent };
  if (variant.instructions !== undefined) agent.instructions = variant.instructions;
  if (variant.exclude_tools) agent.exclude_tools = [...(agent.exclude_tools ?? []), ...variant.exclude_tools];
  for (const [tool, options] of Object.entries(variant.tool_options ?? {})) {
    agent.tool_options = { ...agent.tool_options, [tool]: { ...agent.tool_options?.[tool], ...options } };
  }
  return {
    ...rest,
    source: variant.source ?? base.source,
    model: variant.model ?? base.model,
    agent,
    experiment: { choose: { tool_order: variant.tool_order } },
  };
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
