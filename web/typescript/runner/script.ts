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
  await attempt(task, async () => {
    begin(request, parse(request.code));
    refuseDirectives();
  });
  if (!script.isFaulty) await attempt(task, () => run(script.source, script.module));

  let found: Tool[] = [];
  let call: RunCall | undefined;
  if (!script.main && !script.isFaulty) {
    const starters = script
      .topLevel()
      .flatMap(([, value]) => frameworks.flatMap((one) => one.starterOf?.(value) ?? []));
    const lastAgent = starters.at(-1);
    if (lastAgent) await attempt(task, lastAgent);
    else
      await attempt(undefined, async () => {
        found = await toolsAtTopLevel();
        call = {
          main: true,
          declaration: { tools: found.length > 0 ? found.map(declare) : exportedFunctions().map(declarePlain) },
        };
      });
  }
  if (request.through && !script.isFaulty)
    call = await compare(found.length > 0 ? found : script.offered, request.through);
  call ??= script.declared ?? { declaration: {}, main: true, framework: request.stop ? "" : script.framework };
  const types = script.isFaulty ? undefined : outputTypes();
  return {
    ...call,
    declaration: { ...call.declaration, types, sites: script.reader.sites, diagnostics: script.diagnostics },
  };
}

/** Does the work and all that it starts, unless the script is stopped or the task fails first. */
async function attempt(task: Task | undefined, work: () => Promise<unknown>): Promise<void> {
  try {
    await (task ? Promise.race([work().then(() => script.idle()), script.stopped, task.failed]) : work());
  } catch (error) {
    if (script.declared || (error instanceof Exit && error.status === 0)) return;
    const line = lineOf(error) || script.line;
    if (script.misled) {
      const message = "The schema is read without network or writes, so the script stopped here";
      script.report("warning", `${message}: ${summary(error)}`, line);
    } else {
      const message = explain(error).replace(` (line ${line})`, "");
      script.report("error", message, line, error instanceof Failed ? error.column : 0);
    }
  }
}

/** Go's directives may be guards, and must not pass for comments. */
function refuseDirectives(): void {
  for (const comment of script.source.comments.filter(({ value }) => /^\s*loupe:\w/.test(value)))
    script.report(
      "error",
      "TypeScript has no directives. Set this in the project's tool_options.",
      script.source.line(comment),
    );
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
