import { computed, effect, signal } from "@preact/signals";
import type { Description, Diagnostic, Project } from "loupe";
import { oneAtATime } from "../../document/values";
import { toolkitAccess } from "./access";
import { loupe } from "./engine";
import { code, executes, language, mayRun, project, projectID } from "./project";

/** Typing must rest this long before the compiler is asked. */
const CHECK_DELAY_MS = 400;

const WITHHELD: Description = {
  tools: [],
  details: [],
  diagnostics: [
    { severity: "hint", message: "This code must run to give its schema, which appears once you allow it." },
  ],
};

const latest = signal<Description | undefined>(undefined);
const compiled = signal<{ code: string; diagnostics: Diagnostic[] } | undefined>(undefined);

const hasErrors = (found: Diagnostic[]) => found.some(({ severity }) => severity === "error");

/** The tools to show. While the source is broken, those from before it broke. */
export const description = signal<Description | undefined>(undefined);
export const isStale = computed(() => description.value !== latest.value);

export const diagnostics = computed<Diagnostic[]>(() => {
  const described = latest.value?.diagnostics ?? [];
  const current = !hasErrors(described) && compiled.value?.code === code.value;
  return current ? [...(compiled.value?.diagnostics ?? []), ...described] : described;
});

let checkTimer: ReturnType<typeof setTimeout> | undefined;
let shownFor = "";

export const describeAgain = oneAtATime(async () => {
  const subject = `${projectID.value} ${language.value}`;
  const found = mayRun.value || !executes.value ? await loupe.describe(project.value, toolkitAccess.value) : WITHHELD;
  const broken = hasErrors(found.diagnostics);
  latest.value = found;
  if (!broken || subject !== shownFor || found.details.length >= (description.value?.details.length ?? 0)) {
    description.value = found;
    shownFor = subject;
  }
  clearTimeout(checkTimer);
  if (!broken && !executes.value) checkTimer = setTimeout(check, CHECK_DELAY_MS);
});

const check = oneAtATime(async () => {
  if (executes.value) return; // another project has been opened meanwhile
  const checked = code.value;
  if (compiled.value?.code === checked && compiled.value.diagnostics.every(({ line }) => line)) return;
  compiled.value = { code: checked, diagnostics: await loupe.check(project.value) };
});

/** Describes the project whenever anything but its prompt changes. */
export function followProject(): void {
  const described = computed(() => JSON.stringify({ ...project.value, prompt: undefined } satisfies Project));
  effect(() => {
    void described.value;
    void projectID.value;
    void toolkitAccess.value;
    void describeAgain();
  });
}
