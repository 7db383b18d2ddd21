// Stands for node:readline, whose question pauses the run as Python's input() does. A runner has no terminal of its own.
import { script } from "./execution";
import { currentTask } from "./task";

/** A script that is only being declared gets this many made-up answers, on its way to its first run call. */
const MAX_MADE_UP = 20;
const MADE_UP = "…";

function createInterface() {
  let madeUp = 0;
  async function answer(prompt: string): Promise<string> {
    const task = currentTask();
    if (!script.request.stop || !task.isScript) {
      const typed = await script.hold(task.ask<string>("input", { prompt }));
      task.print(`${prompt}${typed}\n`); // as a terminal echoes it
      return typed;
    }
    script.misled = true;
    if (++madeUp > MAX_MADE_UP) throw new Error("there is no more input");
    return MADE_UP;
  }
  const question = (prompt: string, then?: unknown) =>
    typeof then === "function" ? void script.hold(answer(prompt).then((text) => then(text))) : answer(prompt);
  return { question, close() {} };
}

export const READLINE = { createInterface };
