// Real frameworks, whose own code makes a tool, defines it, and calls it when the engine says so.
//
// Such a framework's run goes on as ever, but each request to its model is a turn of the engine's loop. The engine makes
// the calls of a reply before the framework sees it, and the framework then takes their results from takeSettled. A tool
// that has a guard of the framework's is not offered to the engine, so the framework calls it, past that guard.
import { AsyncLocalStorage } from "node:async_hooks";
import type { ZodObject } from "zod";
import type { Answer, Arguments, DeclaredTool, Definition, RunCall } from "../protocol";
import { callingLine, Failed } from "./errors";
import { script } from "./execution";
import type { Module } from "./host";
import { currentTask, Task } from "./task";
import type { Result, Tool } from "./tools";

export interface Framework {
  /** As the engine knows it, and as npm does. */
  id: string;
  package: string;
  /** Returns the exports that replace a module's own. It hears of each module once. */
  amend(specifier: string, module: Module): Promise<Module | undefined>;
  /** Finds its tools and servers among the values of a script that has run no agent. */
  toolsAmong(values: [name: string, value: unknown][]): Promise<Tool[]>;
  /** Recognises an agent, and returns what runs it with an empty prompt. */
  starterOf?(value: unknown): (() => Promise<unknown>) | undefined;
  /** The definition that it makes of a tool with that schema. */
  adopt(written: Written): Promise<Definition>;
}

/** What all the frameworks make a tool of. */
export interface Written {
  name: string;
  description: string;
  schema: ZodObject;
}

/** An agent that is making a request, with the tools that the engine may call for it. */
export interface Asker {
  agent?: object;
  tools: Tool[];
  /** Something of the run's may hold a call back, so the framework must make them all. */
  isWatched?: boolean;
}

export const frameworks: Framework[] = [];
export const askers = new AsyncLocalStorage<Asker>();

/** By call id. */
const made = new Map<string, Result>();
const settled = new Map<string, Result>();

/** Inside a tool the engine makes no calls for a framework: that tool is the call under way. */
export const isOutsideTools = () => Boolean(Task.current()?.isScript);

/** Returns the project's prompt if that is to replace the run call's, before any guard reads it. */
export function beginRun(title: string, agent?: object): string | undefined {
  if (!isOutsideTools()) return;
  script.line = callingLine() || script.line;
  if (script.main) return;
  [script.main, script.framework] = [{ agent }, title];
  script.report("hint", `Loupe's loop runs this agent, and ${title} makes, checks and calls its tools.`, 0);
  return script.request.prompt.trim() ? script.request.prompt : undefined;
}

/** A conversation with the prompt in place of its last message, if that is the user's. */
export function withPrompt<Message>(messages: Message[], prompt: string, isUsers: (message: Message) => boolean) {
  const last = messages.at(-1);
  return [...(last && isUsers(last) ? messages.slice(0, -1) : messages), { role: "user" as const, content: prompt }];
}

export function declare({ name, call, definition, needsApproval = false }: Tool): DeclaredTool {
  const handle = async (given: Arguments, callID: string) => {
    const result = await call?.(given, callID);
    if (result) made.set(callID, result);
    if (result?.failed) throw new Failed(result.text);
    return result?.text;
  };
  const options = call && { requires_confirmation: needsApproval };
  return { ...script.places.of(name), function: call && script.register(name, handle), definition, options };
}

/** Sends a client's request to the project's model. A script that is only being declared waits here for ever. */
export async function ask(route: string, body: string): Promise<Answer> {
  const [own, task] = [script, currentTask()];
  const asker = task.isScript ? askers.getStore() : undefined;
  own.main ??= {};
  if (task.isScript) own.checkDirectives();
  const tools = asker?.tools.map(declare) ?? [];
  const call: RunCall = {
    declaration: { tools, sites: own.reader.sites, diagnostics: own.diagnostics },
    main: task.isScript && own.main.agent === asker?.agent,
    framework: own.request.stop ? "" : own.framework,
    request: { route, body, line: callingLine() || own.line },
  };
  if (own.request.stop && task.isScript) {
    if (!own.declared) [own.declared, own.offered] = [call, asker?.tools ?? []];
    own.stop();
    return new Promise(() => {});
  }
  try {
    const answer = await own.hold(task.ask<Answer>("ask", call));
    for (const [id, told] of Object.entries(answer.settled)) {
      const result = made.get(id);
      // A hook, a fork or a replay may have changed the result, or left only its text.
      const isSame = result && Boolean(result.failed) === told.failed && told.text.endsWith(result.text);
      settled.set(id, isSame ? result : told);
      made.delete(id);
    }
    task.renewAllowance();
    return answer;
  } finally {
    for (const tool of tools) own.handles.delete(tool.function ?? "");
  }
}

export const isSettled = (callID = "") => isOutsideTools() && settled.has(callID);

/** The result of a call that the engine has made, which the framework must take and not make again. */
export function takeSettled(callID = ""): Result | undefined {
  const result = isSettled(callID) ? settled.get(callID) : undefined;
  if (result) settled.delete(callID);
  return result;
}

/** The value of a result, or what its text says of that. */
export function valueIn(result: Result): unknown {
  try {
    return "value" in result ? result.value : JSON.parse(/^[[{]/.test(result.text) ? result.text : "");
  } catch {
    return result.text;
  }
}

/** Puts a wrapper around a method of an object or a prototype. */
export function around<Owner, Given extends unknown[], Returned>(
  owner: Owner,
  method: string,
  wrapper: (this: Owner, inner: (...given: Given) => Returned, ...given: Given) => Returned,
): void {
  const methods = owner as Record<string, (this: Owner, ...given: Given) => Returned>;
  const inner = methods[method];
  if (!inner) throw new Failed(`Loupe does not know this version of the framework, which has no ${method}.`);
  methods[method] = function (...given) {
    return wrapper.call(this, inner.bind(this), ...given);
  };
}
