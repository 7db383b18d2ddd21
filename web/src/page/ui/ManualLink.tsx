import type { ComponentChildren } from "preact";

export type Page =
  "index" | "tutorial" | "your-code" | "logs" | "testing" | "teaching" | "models" | "schemas" | "project" | "toolkits";

/** A link to a page of the manual. It opens in a tab of its own, so that a run or a dialog is not left. */
export function ManualLink({ to, children }: { to: Page; children: ComponentChildren }) {
  return (
    <a href={`manual/${to}.html`} target="_blank" rel="noopener">
      {children}
    </a>
  );
}
