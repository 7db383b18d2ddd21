// How an import joins a project.

import type { Agent, Imported, ImportedTool, Model, Project, ToolDetail } from "loupe";
import { languageNamed, STARTER_PROMPT } from "../../document/starters";
import { patched } from "../../document/values";
import { schemaText, storedSchema } from "./imported";

export type OnClash = "rename" | "replace" | "skip";

export interface Choices {
  onClash: OnClash;
  /** The project's other tools are no longer offered. An untouched starter's source is removed. */
  alone: boolean;
  result?: string;
  system: boolean;
  prompt: boolean;
  endpoint: boolean;
  modelID: boolean;
}

const MAX_NAME_LENGTH = 64;

export const isStarter = ({ source }: Project) =>
  source !== undefined && source.code === languageNamed(source.language).starter;

/** The project's tools that would still be there after the import. */
function remaining(project: Project, details: ToolDetail[], { alone }: Choices): ToolDetail[] {
  return details.filter(({ line }) => !(line && alone && isStarter(project)));
}

export function takenNames(project: Project, details: ToolDetail[], choices: Choices): Set<string> {
  const offered = remaining(project, details, choices).flatMap(({ name, key }) => [name, key]);
  return new Set([...offered, ...(project.imported_tools ?? []).map(({ name }) => name)]);
}

/** The tools to add, under the names that they get. Only an imported tool can be replaced. */
export function arrivals(found: Imported, project: Project, taken: Set<string>, choices: Choices): ImportedTool[] {
  const used = new Set([...taken, ...found.tools.map(({ name }) => name)]);
  return found.tools.flatMap((tool) => {
    const replaced = choices.onClash === "replace" && project.imported_tools?.find(({ name }) => name === tool.name);
    let { name } = tool;
    if (taken.has(name) && !replaced) {
      if (choices.onClash === "skip") return [];
      for (let n = 2; used.has(name); n++) name = `${tool.name.slice(0, MAX_NAME_LENGTH - `_${n}`.length)}_${n}`;
      used.add(name);
    }
    const result = choices.result ?? (replaced ? replaced.result : undefined);
    return [patched(tool, { name, result, parameters: storedSchema(schemaText(tool.parameters)) })];
  });
}

function mergedAgent(project: Project, details: ToolDetail[], found: Imported, added: string[], choices: Choices) {
  const { include_tools, exclude_tools = [], instructions } = project.agent ?? {};
  const others = choices.alone ? remaining(project, details, choices).filter(({ member }) => !member) : [];
  const excluded = new Set([...exclude_tools, ...others.map(({ key }) => key)].filter((key) => !added.includes(key)));
  const agent = patched<Agent>(project.agent, {
    include_tools: include_tools && [...new Set([...include_tools, ...added])],
    exclude_tools: excluded.size > 0 ? [...excluded] : undefined,
    instructions: choices.system && found.system ? [found.system] : instructions,
  });
  return Object.keys(agent).length > 0 ? agent : undefined;
}

export function merged(project: Project, details: ToolDetail[], found: Imported, choices: Choices): Project {
  const added = arrivals(found, project, takenNames(project, details, choices), choices);
  // A replacement keeps the place of the tool that it replaces.
  const tools = new Map([...(project.imported_tools ?? []), ...added].map((tool) => [tool.name, tool]));
  const names = added.map(({ name }) => name);
  const changes: Partial<Project> = {
    imported_tools: [...tools.values()],
    agent: mergedAgent(project, details, found, names, choices),
  };
  if (choices.alone && isStarter(project)) {
    changes.source = { language: languageNamed().name, code: "" };
    if (project.prompt === STARTER_PROMPT) changes.prompt = undefined;
  }
  if (choices.prompt && found.prompt) changes.prompt = found.prompt;
  if (choices.endpoint && found.base_url) {
    changes.model = patched<Model>(project.model, {
      base_url: found.base_url,
      id: project.model?.id ?? "",
      api: found.api,
    });
  }
  const model = changes.model ?? project.model;
  if (choices.modelID && found.model_id && model) changes.model = { ...model, id: found.model_id };
  return patched(project, changes);
}
