// The entries of agent.tools, each of which is a name with or without options.
import type { ToolRef } from "loupe";
import { agent, changeAgent } from "../state/project";

const nameOf = (ref: string | ToolRef) => (typeof ref === "string" ? ref : ref?.toolkit);

/** The options given to a name, or undefined if the agent does not list it. */
export function optionsOf(name: string): Record<string, unknown> | undefined {
  const ref = agent.value.tools?.find((other) => nameOf(other) === name);
  return typeof ref === "string" ? {} : ref && (ref.options ?? {});
}

/** Lists a name with these options or, with none, removes it. */
export function setOptions(name: string, options: Record<string, unknown> | undefined): void {
  const refs = agent.value.tools ?? [];
  const at = refs.findIndex((other) => nameOf(other) === name);
  const entry = options ? [Object.keys(options).length > 0 ? { toolkit: name, options } : name] : [];
  const tools = at < 0 ? [...refs, ...entry] : refs.toSpliced(at, 1, ...entry);
  changeAgent({ tools: tools.length > 0 ? tools : undefined });
}
