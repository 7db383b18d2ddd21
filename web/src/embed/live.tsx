// Importing this starts the engine.

import type { Project } from "loupe";
import { render } from "preact";
import { App } from "../page/App";
import { openGuest } from "../page/share/guest";
import { followProject } from "../page/state/description";
import { run } from "../page/state/run";
import { pane } from "../page/state/view";

/** Replaces the preview with the playground. To ask for a run is to agree to the code. */
export async function goLive(example: Project, andRun: boolean): Promise<void> {
  await openGuest(andRun ? { ...example, recording: undefined } : example, { untrusted: !andRun });
  followProject();
  pane.value = andRun ? "trace" : "source";
  document.body.classList.add("live");
  render(<App />, document.body);
  document.querySelector<HTMLElement>(andRun ? ".composer .primary" : ".source button")?.focus();
  if (andRun) void run();
}
