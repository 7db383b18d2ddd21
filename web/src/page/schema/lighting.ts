// What is lit in the source and in the schemas. Each pane says what is pointed at, and shows what is lit.
import { computed, signal } from "@preact/signals";
import { adviceByTool } from "../state/advice";

/** A part of a tool's JSON, by toolID and JSON Pointer. */
export interface Part {
  tool: string;
  pointer: string;
}

/** Under the mouse in either pane, or focused in a schema. A type's field can be a part of several tools. */
export const pointedParts = signal<Part[]>([]);
export const partsAtCursor = signal<Part[]>([]);
export const litParts = computed(() => (pointedParts.value.length > 0 ? pointedParts.value : partsAtCursor.value));

/** Set to scroll the source to a part, and with `edit` to put the cursor there. */
export const revealedPart = signal<(Part & { edit: boolean }) | undefined>(undefined);

export const isWithin = (pointer: string, outer: string) => `${pointer}/`.startsWith(`${outer}/`);

export const samePart = (a: Part, b: Part | undefined) => a.tool === b?.tool && a.pointer === b.pointer;

export function setParts(held: typeof pointedParts, parts: Part[]): void {
  const before = held.peek();
  if (parts.length !== before.length || !parts.every((part, i) => samePart(part, before[i]))) held.value = parts;
}

/** The innermost part around a pointer that comes from the source. */
export function partAround(tool: string, pointer: string): Part | undefined {
  const origins = adviceByTool.peek().get(tool)?.origins;
  const origin = origins?.findLast((outer) => isWithin(pointer, outer.pointer));
  return origin && { tool, pointer: origin.pointer };
}
