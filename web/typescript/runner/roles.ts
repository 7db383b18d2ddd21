// Invokes a function of the source as a tool, a hook or a factory.
import type { Arguments, Invocation, Outcome, Session } from "../protocol";
import { isRecord } from "../reader/values";
import { Failed } from "./errors";
import { script } from "./execution";
import { errorOf, failureOf, finished, pack, unpack } from "./results";
import type { Task } from "./task";

/** A tool.RunContext as the user's code gets it. */
interface RunContext {
  runId: string;
  userId: string;
  sessionId: string;
  sessionState: Arguments;
  dependencies: Arguments;
  metadata: Arguments;
  agent: { name: string; modelId: string; memories: string[] };
}

interface SentContext extends Pick<RunContext, "dependencies" | "metadata"> {
  run_id: string;
  user_id: string;
  session_id: string;
  session_state: Arguments | null;
  agent: { name: string; model_id: string; memories: string[] | null };
}

/** One invocation, with the run context if that was asked for. */
export class Performance {
  #context?: RunContext;
  readonly #invocation: Invocation;

  constructor(private readonly task: Task) {
    this.#invocation = task.invocation;
  }

  /** What the function did to the session is kept even if it fails. */
  async outcome(): Promise<Outcome> {
    const outcome = await Promise.race([this.task.failure(), this.#perform()]).catch((error) => ({
      failure: failureOf(error),
    }));
    try {
      return { ...outcome, session: this.#session() };
    } catch (error) {
      return { failure: { message: `the call ran; then ${failureOf(error).message}` } };
    }
  }

  async #perform(): Promise<Outcome> {
    const { role, function: key = "", call_id: id = "", name, arguments: given = {}, before, base } = this.#invocation;
    const valued = async (coming: unknown) => ({ value: pack(await finished(coming)) });
    const handle = role === "tool" && script.handles.get(key);
    if (handle) return valued(handle(given, id, () => this.#runContext()));

    const written = script.source.bindings.has(key) && script.lookup(key);
    if (typeof written !== "function") throw new Failed(`the source has no function ${key} at its top level`);
    // The run context comes last, and only to a function that has a parameter for it, since calls then take turns.
    const invoke = async (...values: unknown[]) =>
      written(...values, ...(written.length > values.length ? [await this.#runContext()] : []));
    const call = { id, name, arguments: given, result: unpack(before?.value), error: before?.failure?.message };
    switch (role) {
      case "pre_hook":
        await invoke(call);
        return { arguments: call.arguments };
      case "post_hook":
        await invoke(call);
        return call.error ? { failure: { ...before?.failure, message: String(call.error) } } : valued(call.result);
      case "tool_hook":
        return valued(invoke(call, (changed = call.arguments) => this.#next(changed)));
      case "dynamic_schema":
        return valued((await invoke(base)) ?? base);
      default:
        return valued(invoke());
    }
  }

  async #next(given: Arguments): Promise<unknown> {
    const { value, failure, session } = await this.task.ask<Outcome>("next", {
      arguments: given,
      session: this.#session(),
    });
    if (session && this.#context) {
      const { sessionState, agent } = this.#context;
      for (const key of Object.keys(sessionState)) delete sessionState[key]; // in place, since the hook may hold it
      Object.assign(sessionState, session.state);
      agent.memories = session.memories ?? [];
    }
    if (failure) throw errorOf(failure);
    return unpack(value);
  }

  async #runContext(): Promise<RunContext> {
    const sent = await this.task.ask<SentContext>("context");
    this.#context = {
      runId: sent.run_id,
      userId: sent.user_id,
      sessionId: sent.session_id,
      sessionState: sent.session_state ?? {},
      dependencies: sent.dependencies ?? {},
      metadata: sent.metadata ?? {},
      agent: { name: sent.agent.name, modelId: sent.agent.model_id, memories: sent.agent.memories ?? [] },
    };
    return this.#context;
  }

  #session(): Session | undefined {
    if (!this.#context) return;
    const text = JSON.stringify(this.#context.sessionState, (key, value) => {
      const isObject = typeof value === "object" && value !== null;
      const isLost = isObject
        ? !isRecord(value) && !Array.isArray(value)
        : typeof value === "function" || Number.isNaN(value);
      if (isLost)
        throw new Failed(
          `JSON cannot carry the session state: ${key} is ${isObject ? `a ${value.constructor?.name}` : value}`,
        );
      return value;
    });
    return { state: JSON.parse(text), memories: this.#context.agent.memories };
  }
}
