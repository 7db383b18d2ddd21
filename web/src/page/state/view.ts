import { effect, signal } from "@preact/signals";
import { readSetting, writeSetting } from "../../document/settings";

export const VIEWS = { playground: "Playground", experiments: "Experiments" };

/** It outlasts a reload of the tab. */
export const view = signal<keyof typeof VIEWS>(
  readSetting("sessionStorage", "view") === "experiments" ? "experiments" : "playground",
);

effect(() => void writeSetting("sessionStorage", "view", view.value === "playground" ? undefined : view.value));

export const PANES = { source: "Source", schema: "Schema", trace: "Trace" };

/** The pane of the playground that a narrow screen shows. */
export const pane = signal<keyof typeof PANES>("source");
