import { signal } from "@preact/signals";

export const VIEWS = { playground: "Playground", experiments: "Experiments" };

export const view = signal<keyof typeof VIEWS>("playground");
