// Reads PraisonAI's agents.yaml as project data, so that the engine needs no YAML.
import { LineCounter, parseDocument } from "yaml";
import type { AgentsFile } from "../api/types";
import type { Agent, Diagnostic, Task } from "../api/types.gen";
import { Field } from "./fields";

const MOST_BYTES = 1 << 20;

export function readAgents(file: string | Uint8Array): AgentsFile {
  if (file.length > MOST_BYTES) return refusal("The file is larger than the limit of 1 MB.");
  const text = typeof file === "string" ? file : decode(file);
  if (text === undefined) return refusal("The file is not UTF-8 text. Save it as UTF-8.");

  const lines = new LineCounter();
  const document = parseDocument(asTyped(text), { lineCounter: lines, prettyErrors: false });
  // What follows a syntax error is mostly its echo.
  const diagnostics = document.errors.slice(0, 1).map(({ code, message, pos }): Diagnostic => {
    const { line, col } = lines.linePos(pos[0]);
    const cause = code === "MULTIPLE_DOCS" ? "A second document starts here, and the file may hold only one" : message;
    return { severity: "error", message: `${cause}.`, line, column: col };
  });
  if (diagnostics.length > 0) return { diagnostics };

  const found = readTop(new Field({ document, lines, diagnostics }, "The file", document.contents));
  diagnostics.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return diagnostics.some(({ severity }) => severity === "error") ? { diagnostics } : { ...found, diagnostics };
}

function refusal(message: string): AgentsFile {
  return { diagnostics: [{ severity: "error", message }] };
}

function decode(bytes: Uint8Array): string | undefined {
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8"; // by the byte order mark
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Undoes what copying from a chat or a web page does to YAML. Every line keeps its number. */
function asTyped(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^```\w*$/gm, "")
    .replaceAll("\u00a0", " ");
}

interface Crew {
  members: Agent[];
  tasks: Task[];
}

function readTop(file: Field): Omit<AgentsFile, "diagnostics"> {
  const top = file.keys("framework", "input", "topic", "roles", "agents", "process", "manager_llm");
  const roster = top.roles.isEmpty ? top.agents : top.roles;
  if (roster.isEmpty) roster.report("error", "The file names no agents. List them under agents or roles.");
  else if (roster === top.roles && !top.agents.isEmpty) top.agents.report("warning", "roles is used, and not agents.");
  if (!top.manager_llm.isEmpty) top.manager_llm.report("warning", "manager_llm is ignored: the project's model leads.");

  const crew: Crew = { members: [], tasks: [] };
  const everyAgentWorks = (top.framework.text()?.toLowerCase() ?? "praisonai") === "praisonai";
  for (const agent of roster.entries().values()) addAgent(crew, agent, everyAgentWorks);
  if (!roster.isEmpty && crew.tasks.length === 0) roster.report("error", "No agent has a task.");

  const prompt = top.input.text() ?? top.topic.text() ?? "Carry out the tasks.";
  const process = top.process.text()?.toLowerCase() ?? "sequential";
  if (process === "hierarchical") return { prompt, agent: managerOf(crew, prompt) };
  if (process !== "sequential")
    top.process.report("error", `process must be sequential or hierarchical, not ${process}.`);
  return { prompt, agent: crew };
}

function addAgent(crew: Crew, agent: Field, everyAgentWorks: boolean): void {
  const keys = agent.keys("role", "goal", "backstory", "instructions", "tools", "tasks");
  const role = keys.role.text() ?? agent.name;
  const goal = keys.goal.text();
  const backstory = textsOf(keys.backstory.isEmpty ? keys.instructions : keys.backstory).join("\n");
  const addMember = (wanted: string, tools: string[]): string => {
    const name = unused(wanted, crew.members);
    crew.members.push({
      name,
      role,
      instructions: [backstory, goal && `Your goal: ${goal}`].filter((line): line is string => Boolean(line)),
      ...(tools.length > 0 && { tools }),
    });
    return name;
  };
  const member = addMember(agent.name, textsOf(keys.tools));

  const tasks = [...keys.tasks.entries().values()];
  for (const task of tasks) {
    const { description, expected_output, tools, context } = task.keys(
      "description",
      "expected_output",
      "tools",
      "context",
    );
    if (description.isEmpty) task.report("error", `The task ${task.name} needs a description.`);
    const ownTools = textsOf(tools);
    crew.tasks.push({
      name: unused(task.name, crew.tasks),
      // A task's tools replace its agent's, which takes a member of its own.
      member: ownTools.length > 0 ? addMember(`${agent.name} (${task.name})`, ownTools) : member,
      description: description.text() ?? "",
      expected_output: expected_output.text(),
      context: context.isEmpty ? undefined : earlierTasks(context, crew.tasks),
    });
  }
  if (tasks.length > 0) return;
  if (everyAgentWorks) {
    crew.tasks.push({
      name: unused(agent.name, crew.tasks),
      member,
      description: backstory || goal || `Act as ${role}.`,
    });
  } else {
    agent.report("warning", `${agent.name} has no task.`);
  }
}

function textsOf(list: Field): string[] {
  return list.items().flatMap((item) => item.text() ?? []);
}

function earlierTasks(context: Field, earlier: Task[]): string[] {
  return context.items().flatMap((item) => {
    const name = item.text();
    if (name && !earlier.some((task) => task.name === name)) {
      item.report("error", `context names ${name}, which is not a task that comes before this one.`);
    }
    return name ?? [];
  });
}

function unused(wanted: string, taken: { name?: string }[]): string {
  let name = wanted;
  for (let count = 2; taken.some((other) => other.name === name); count++) name = `${wanted} ${count}`;
  return name;
}

/** An agent whose model hands out the tasks. Its members get no prompt of the user's, so the topic is fixed here. */
function managerOf({ members, tasks }: Crew, topic: string): Agent {
  const lines = tasks.map(({ member, description, expected_output }) =>
    [`For ${member}: ${description}`, expected_output].filter(Boolean).join(" Expected output: "),
  );
  return {
    instructions: ["Have each of these tasks done, then answer from their results.", ...lines],
    dependencies: { topic },
    members,
  };
}
