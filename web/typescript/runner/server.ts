// Takes the engine's messages.
import { familyOf } from "../libraries";
import type { Invocation, Outcome } from "../protocol";
import { Exit, summary } from "./errors";
import { type Framework, frameworks } from "./frameworks";
import { type Host, setHost } from "./host";
import { type Message, post, settle } from "./link";
import { importPackage } from "./modules";
import { routeFetch } from "./network";
import { Performance } from "./roles";
import { execute } from "./script";
import { running, Task } from "./task";

/** Enough to reach the user's frames from inside a framework. */
const STACK_FRAMES = 60;
/** LangChain sends each run to LangSmith if one of these is "true". */
const TRACING = ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"];

/** Takes over fetch and process, and returns the function that takes the engine's messages. */
export function serve(host: Host, adapters: Framework[]): (message: string) => void {
  setHost(host);
  frameworks.push(...adapters);
  Error.stackTraceLimit = STACK_FRAMES;
  routeFetch();
  for (const name of TRACING) process.env[name] = name === "LANGCHAIN_TRACING" ? "" : "false";
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (piece: string | Uint8Array, ...rest: unknown[]) => {
      Task.current()?.print(typeof piece === "string" ? piece : new TextDecoder().decode(piece));
      const written = rest.at(-1);
      if (typeof written === "function") queueMicrotask(() => written());
      return true;
    };
  }
  process.exit = (status) => {
    const exit = new Exit(Number(status ?? 0));
    Task.current()?.fail(exit); // also if the code catches it
    throw exit;
  };
  return receive;
}

function receive(text: string): void {
  const message: Message = JSON.parse(text);
  const { id, method, params } = message;
  const answer = (work: Promise<unknown>) =>
    void work.then((result) => post({ id, result })).catch((error) => post({ id, error: summary(error) }));
  if (!method) settle(message, roundedIn(text));
  else if (method === "invoke") answer(invoke(params as Invocation, text));
  else if (method === "prepare") answer(prepare((params as { imports: string[] }).imports));
  else if (method === "cancel") running.get((params as Invocation).task)?.cancellation.abort();
  else if (id) post({ id, error: `there is no method "${method}"` });
}

/** A module that fails to load is reported at its line, once the source is executed. */
async function prepare(imports: string[]): Promise<null> {
  for (const specifier of imports.filter(familyOf)) await importPackage(specifier).catch(() => {});
  return null;
}

async function invoke(invocation: Invocation, text: string): Promise<Outcome> {
  const [task, { execution }] = [new Task(invocation), invocation];
  if (execution) return task.perform(async () => ({ declared: await execute(execution, task) }));
  const rounded = roundedIn(text);
  return rounded ? { failure: { message: rounded } } : task.perform(() => new Performance(task).outcome());
}

/** Says so if the JSON has a number that JSON.parse would turn into another, such as a 64-bit id. */
function roundedIn(json: string): string | undefined {
  if (!/\d{16}|\d[eE]\+?\d{3}/.test(json)) return;
  const numbers =
    json
      .replace(/\\./g, "")
      .replace(/"[^"]*"/g, "")
      .match(/-?\d[\d.eE+-]*/g) ?? [];
  const isChanged = (written: string) =>
    !Number.isFinite(Number(written)) || (/^-?\d+$/.test(written) && BigInt(written) !== BigInt(Number(written)));
  const changed = numbers.find(isChanged);
  return changed && `a JavaScript number cannot hold ${changed.slice(0, 40)} exactly, so the call was not made`;
}
