// Changes to the project's imported tools.

import type { ImportedTool } from "loupe";
import { patched } from "../../document/values";
import { agent, changeAgent, changeProject, project } from "../state/project";
import { toggled } from "../ui/fields";
import { tokensOf } from "../ui/json-text";

/**
 * A schema as the project keeps it: an object, unless JavaScript would change it by rounding a number or moving a
 * key, and then its text. It throws if the text is not a JSON object.
 */
export function storedSchema(text: string | undefined): unknown {
  if (text === undefined) return undefined;
  const schema = JSON.parse(text);
  if (Object.prototype.toString.call(schema) !== "[object Object]") throw new Error("it must be a JSON object");
  const compact = tokensOf(text).join("");
  return JSON.stringify(schema) === compact ? schema : compact;
}

export function schemaText(stored: unknown): string | undefined {
  return typeof stored === "string" ? stored : JSON.stringify(stored ?? undefined);
}

export function changeImported(name: string, changes: Partial<ImportedTool>): void {
  const tools = project.value.imported_tools;
  changeProject({ imported_tools: tools?.map((tool) => (tool.name === name ? patched(tool, changes) : tool)) });
}

/** Removes the tool and, unless another tool has its name, the settings that name it. */
export function removeImported(name: string, nameStaysInUse: boolean): void {
  const others = project.value.imported_tools?.filter((tool) => tool.name !== name);
  changeProject({ imported_tools: others?.length ? others : undefined });
  if (nameStaysInUse) return;
  const { include_tools, exclude_tools, tool_options } = agent.value;
  const { [name]: _, ...options } = tool_options ?? {};
  changeAgent({
    include_tools: include_tools?.filter((other) => other !== name),
    exclude_tools: toggled(exclude_tools, name, false),
    tool_options: Object.keys(options).length > 0 ? options : undefined,
  });
}
