import { effect, signal } from "@preact/signals";
import { readSetting, writeSetting } from "../../document/settings";

export const VIEWS = { playground: "Playground", experiments: "Experiments" };

/** It outlasts a reload of the tab. */
export const view = signal<keyof typeof VIEWS>(
  readSetting("sessionStorage", "view") === "experiments" ? "experiments" : "playground",
);

effect(() => void writeSetting("sessionStorage", "view", view.value === "playground" ? undefined : view.value));
