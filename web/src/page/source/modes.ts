// How the editor indents and highlights each language.
import { go } from "@codemirror/lang-go";
import { indentUnit } from "@codemirror/language";
import { type Extension, StateEffect } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";

/** A grammar that is downloaded on first use. Until then, or if that fails, the editor works without it. */
function later(load: () => Promise<Extension>): Extension {
  return ViewPlugin.define((view) => {
    let wanted = true;
    load().then(
      (grammar) => wanted && view.dispatch({ effects: StateEffect.appendConfig.of(grammar) }),
      () => {},
    );
    return { destroy: () => (wanted = false) };
  });
}

export const MODES: Record<string, Extension> = {
  go: [go(), indentUnit.of("\t")],
  python: [later(async () => (await import("./python-mode")).python()), indentUnit.of("    ")],
  typescript: [later(async () => (await import("./typescript-mode")).typescript()), indentUnit.of("  ")],
};
