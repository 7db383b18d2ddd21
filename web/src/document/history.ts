// Every change to a project is a step that can be undone, also after a reload.
import type { Project } from "loupe";
import { jsonPart, type Owner, type Part } from "./part";
import type { Content, Step } from "./records";
import { patched } from "./values";

const MOST_STEPS = 100;
/** Small changes to one setting, this close together, are one step. */
const TYPING_MS = 30_000;
/** A change that removes more characters than this is no typing, but a step of its own. */
const TYPING_REMOVES = 16;

function changedKeys<Value extends object>(a: Value | undefined, b: Value | undefined): (keyof Value)[] {
  const keys = Object.keys({ ...a, ...b }) as (keyof Value)[];
  return keys.filter((key) => a?.[key] !== b?.[key] && JSON.stringify(a?.[key]) !== JSON.stringify(b?.[key]));
}

const valuesOf = (project: Project, keys: (keyof Project)[]): Partial<Project> =>
  Object.fromEntries(keys.map((key) => [key, project[key]]));

/** How much of one text is not at the start or the end of another. */
function removedLength(before: string, after: string): number {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end;
}

export class History {
  /** By the time at which each was made. */
  readonly steps: Part<Step>;
  #typing?: { label: string; at: number };

  constructor(owner: Owner) {
    this.steps = jsonPart(owner, "steps");
  }

  #inOrder(undone: boolean): [name: string, step: Step][] {
    return [...this.steps.all].filter(([, step]) => Boolean(step.undone) === undone).sort(([a], [b]) => +a - +b);
  }

  #next(direction: "undo" | "redo"): [name: string, step: Step] | undefined {
    return direction === "undo" ? this.#inOrder(false).at(-1) : this.#inOrder(true)[0];
  }

  /** Names what would be undone or redone, if anything. */
  labelOf(direction: "undo" | "redo"): string | undefined {
    return this.#next(direction)?.[1].label;
  }

  note({ project, shelf }: Content, after: Project): void {
    const keys = changedKeys(project, after);
    if (keys.length === 0) return;
    const label = keys
      .flatMap((key): string[] => (key === "agent" ? changedKeys(project.agent, after.agent) : [key]))
      .join(", ");
    const values = valuesOf(project, keys);
    const isTyping = removedLength(JSON.stringify(values), JSON.stringify(valuesOf(after, keys))) <= TYPING_REMOVES;
    const goesOn = isTyping && this.#typing?.label === label && Date.now() - this.#typing.at < TYPING_MS;
    this.#typing = isTyping ? { label, at: Date.now() } : undefined;
    if (goesOn) return;

    const done = this.#inOrder(false);
    for (const [name] of [...done.slice(0, 1 - MOST_STEPS), ...this.#inOrder(true)])
      void this.steps.set(name, undefined);
    void this.steps.set(String(Math.max(Date.now(), Number(done.at(-1)?.[0] ?? 0) + 1)), {
      label,
      keys,
      values,
      shelf,
    });
  }

  /** Returns the content as it is once a step has been undone or redone. */
  travel(direction: "undo" | "redo", present: Content): Content {
    const [name, step] = this.#next(direction) ?? [];
    if (!name || !step) return present;
    this.#typing = undefined;
    const values = valuesOf(present.project, step.keys);
    void this.steps.set(name, { ...step, values, shelf: present.shelf, undone: direction === "undo" });
    return { project: patched(present.project, valuesOf(step.values as Project, step.keys)), shelf: step.shelf };
  }
}
