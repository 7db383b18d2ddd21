// A project's form, as far as the page relies on it. The engine reports on everything else.
import type { Project } from "loupe";
import { anyObject, each, isObject, listOf, mapOf, object, type Shape, text, textOr, texts } from "../shape";

const toolOptions = object({}, { ...each("name description instructions", text), user_input_fields: texts });
const task = object({}, { ...each("name member description expected_output", text), context: texts });

const agent: Shape = object(
  {},
  {
    ...each("name role description", text),
    ...each("instructions knowledge", textOr(texts)),
    ...each("include_tools exclude_tools tool_hooks", texts),
    tools: listOf(textOr(object({ toolkit: text }, { options: anyObject }))),
    tool_options: mapOf(toolOptions),
    members: listOf((member, path) => agent(member, path)),
    tasks: listOf(task),
  },
);

const source = object({}, each("language code", text));
const endpoint = object({}, each("base_url id api embedding_model", text));

// An experiment's variants, and the project that a lesson resets to, bring sources and endpoints of their own.
const experiment = object({}, { variants: listOf(object({}, { source, model: endpoint })), cases: listOf(anyObject) });
const progress = object({}, { start: (start, path) => projectShape(start, path) });
const lesson = object({}, { ...each("title text", text), sources: mapOf(text), progress });

export const projectShape: Shape = object(
  {},
  {
    source,
    model: endpoint,
    agent,
    ...each("prompt user_id session_id", text),
    session_state: anyObject,
    experiment,
    lesson,
    mcp_servers: listOf(object(each("name url", text))),
    imported_tools: listOf(anyObject),
  },
);

const VERSION = 1;

/** Throws, with the reason, unless the page can open the value as a project. */
export function checkProject(value: unknown): asserts value is Project {
  if (!isObject(value) || typeof value.version !== "number" || value.version < 1) {
    throw new Error('a project is a JSON object with "version": 1');
  }
  if (value.version > VERSION)
    throw new Error(`it has version ${value.version}, which is newer than this Loupe can open`);
  projectShape(value, "");
}
