import { Document } from "../../document/document";
import { ownModel, show } from "../../document/library";
import { pane, view } from "../state/view";
import type { Example, ExampleGroup } from "./format";

export async function fetchExamples(): Promise<ExampleGroup[]> {
  const response = await fetch("examples.json").catch(() => undefined);
  if (!response?.ok) throw new Error("The examples could not be downloaded. Check the connection, and try again.");
  return response.json();
}

/** Opens an example beside the visitor's own work and on their model. It is saved once they change or run it. */
export async function openExample({ title, project }: Pick<Example, "title" | "project">): Promise<void> {
  await show(new Document({ name: title, project: { model: ownModel(), ...project } }));
  view.value = project.experiment ? "experiments" : "playground";
  pane.value = "source";
}
