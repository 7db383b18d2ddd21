// Executes the source.
import type { Execution, RunCall } from "../protocol";
import { Source } from "../reader/source";
import { compare } from "./compare";
import { Exit, explain, Failed, lineOf, summary } from "./errors";
import { begin, script } from "./execution";
import { declare, frameworks } from "./frameworks";
import { parse, run } from "./modules";
import { declarePlain, exportedFunctions, outputTypes } from "./plain";
import type { Task } from "./task";
import type { Tool } from "./tools";

/** Returns the run call that the engine has yet to make, if there is one, and the diagnostics. */
export async function execute(request: Execution, task: Task): Promise<RunCall> {
  begin(request, new Source(""));
  await attempt(task, async () => begin(request, parse(request.code)));
  if (!script.isFaulty) await attempt(task, () => run(script.source, script.module));

  let call: RunCall | undefined;
  if (!script.main && !script.isFaulty) await attempt(task, async () => (call = await withoutRunCall()));
  if (request.stop && script.main && !script.declared && !script.isFaulty && !script.misled)
    script.report("warning", `The script ended before it asked the model.${lastWords(task)}`, script.line);
  if (request.through && !script.isFaulty) call = await compare(script.offered, request.through);
  call ??= script.declared ?? { declaration: {}, main: true, framework: request.stop ? "" : script.framework };
  const types = script.isFaulty ? undefined : outputTypes();
  return {
    ...call,
    declaration: { ...call.declaration, types, sites: script.reader.sites, diagnostics: script.diagnostics },
  };
}

/** Runs the last agent, or else describes the run of one that has the frameworks' tools or the exported functions. */
async function withoutRunCall(): Promise<RunCall | undefined> {
  const starters = script.topLevel().flatMap(([, value]) => frameworks.flatMap((one) => one.starterOf?.(value) ?? []));
  if (starters.length > 0) return void (await starters.at(-1)?.());
  script.offered = await toolsAtTopLevel();
  const tools = script.offered.length > 0 ? script.offered.map(declare) : exportedFunctions().map(declarePlain);
  const agent = script.directives.claim("agent");
  script.checkDirectives();
  return { main: true, declaration: { tools, agent } };
}

const lastWords = ({ lastPrinted }: Task) => lastPrinted && ` It printed: ${lastPrinted}`;

/** Does the work and all that it starts, unless the script is stopped or the task fails first. */
async function attempt(task: Task, work: () => Promise<unknown>): Promise<void> {
  try {
    await Promise.race([task.failure(), script.stopped, work().then(() => script.idle())]);
  } catch (error) {
    script.close();
    if (script.declared || (error instanceof Exit && error.status === 0)) return;
    const line = lineOf(error) || script.line;
    if (script.misled) {
      const message = "The schema is read without network, writes or input, so the script stopped here";
      script.report("warning", `${message}: ${summary(error)}`, line);
    } else {
      const message =
        explain(error).replace(` (line ${line})`, "") + (error instanceof Exit ? `.${lastWords(task)}` : "");
      script.report("error", message, line, error instanceof Failed ? error.column : 0);
    }
  }
}

/** A tool may also stand in a list, or in an object under its name. */
async function toolsAtTopLevel(): Promise<Tool[]> {
  const names = new Map<unknown, string>();
  for (const [name, value] of script.topLevel()) {
    if (!names.has(value)) names.set(value, script.source.exported.get(name) ?? name);
    const isGroup = Array.isArray(value) || (value instanceof Object && value.constructor === Object);
    for (const [key, member] of isGroup ? Object.entries(value) : [])
      if (member instanceof Object && !(Array.isArray(value) && names.has(member))) names.set(member, key);
  }
  const values = Array.from(names, ([value, name]): [string, unknown] => [name, value]);
  const tools: Tool[] = [];
  for (const framework of frameworks) tools.push(...(await framework.toolsAmong(values)));
  return tools;
}
