// A run of many turns, each of which calls one small Go tool.
import { calls } from "./servers";

export const ADD = "func Add(a, b int) int { return a + b }";

export const additions = (count) => Array.from({ length: count }, (_, a) => calls(["add", { a, b: 1 }]));

/** Gives the page a project with that tool. */
export async function openAdder(app, model, max_turns) {
  const project = { version: 1, source: { language: "go", code: ADD }, model, agent: { max_turns } };
  await app.button("Project JSON").click();
  await app.field("The project file").fill(JSON.stringify(project));
}
