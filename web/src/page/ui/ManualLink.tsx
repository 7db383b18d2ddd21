import type { ComponentChildren } from "preact";

/** Where the manual answers each question that the page raises. */
export const TOPICS = {
  contents: "index.html",
  tutorial: "tutorial.html",
  code: "paste-code.html",
  logs: "debug-a-log.html",
  endpoints: "endpoints.html",
  experiments: "experiments.html",
  lint: "lint.html",
  storage: "page.html#what-is-saved",
};

/** It opens in a tab of its own, so that a run or a dialog is not left. */
export function ManualLink({ to, children }: { to: keyof typeof TOPICS; children: ComponentChildren }) {
  return (
    <a href={`manual/${TOPICS[to]}`} target="_blank" rel="noopener">
      {children}
    </a>
  );
}
