// Whether the trace is drawn as a list, as a sequence diagram, or as both side by side.
import { computed, signal } from "@preact/signals";
import { readSetting, writeSetting } from "../../document/settings";
import { showsRecordedRun } from "../welcome/state";

type Layout = "list" | "diagram" | "both";

const room = matchMedia("(width >= 1280px)");
const hasRoom = signal(room.matches);
room.addEventListener("change", () => (hasRoom.value = room.matches));

const SINGLY = { diagram: "Diagram", list: "List" };
export const layouts = computed(() => (hasRoom.value ? { ...SINGLY, both: "Both" } : SINGLY));

const chosen = signal(readSetting<Layout>("localStorage", "trace-layout"));

/** With room for one, the recorded run is a picture of the loop, and the visitor's own has every detail. */
export const layout = computed<Layout>(() => {
  if (chosen.value && chosen.value in layouts.value) return chosen.value;
  return hasRoom.value ? "both" : showsRecordedRun.value ? "diagram" : "list";
});

export function chooseLayout(next: Layout): void {
  chosen.value = next;
  writeSetting("localStorage", "trace-layout", next);
}
