// LangChain, and LangGraph's prebuilt agent. A graph that is built by hand drives itself.
import { AsyncLocalStorage } from "node:async_hooks";
import type * as messages from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import type * as singletons from "@langchain/core/singletons";
import type { StructuredTool } from "@langchain/core/tools";
import type * as calling from "@langchain/core/utils/function_calling";
import type * as openai from "@langchain/openai";
import type * as sdk from "langchain";
import type * as universal from "langchain/chat_models/universal";
import { isRecord } from "../reader/values";
import { script } from "../runner/execution";
import {
  around,
  askers,
  beginRun,
  type Framework,
  isOutsideTools,
  isSettled,
  takeSettled,
  withPrompt,
} from "../runner/frameworks";
import { load } from "../runner/host";
import { currentTask } from "../runner/task";
import type { Tool } from "../runner/tools";

type State = { messages: messages.BaseMessage[] };
type Call = messages.ToolCall;

/** What the agents of both packages have in common. */
interface Agent {
  graph?: Agent;
  nodes: Record<string, { bound: { tools: StructuredTool[] } } | undefined>;
  invoke(input: object, config: RunnableConfig): Promise<unknown>;
}

interface AgentOptions {
  middleware?: sdk.AgentMiddleware[];
  postModelHook?: unknown;
}

const agents = new WeakSet<object>();
/** The names of the tools that a middleware would have a person approve. */
const approvals = new WeakMap<object, string[]>();
let core: typeof messages | undefined;

export const langchain: Framework = {
  id: "langchain",
  package: "@langchain/core",

  async amend(specifier, module) {
    if (!/^@?langchain\b/.test(specifier)) return;
    core ??= await load<typeof messages>("@langchain/core/messages");
    const { AsyncLocalStorageProviderSingleton } = await load<typeof singletons>("@langchain/core/singletons");
    AsyncLocalStorageProviderSingleton.initializeGlobalInstance(new AsyncLocalStorage()); // LangGraph's interrupt needs one
    if (specifier.startsWith("langchain")) await useAnyProvider();
    const { createAgent, createReactAgent, humanInTheLoopMiddleware } = module;
    return {
      ...(typeof createAgent === "function" && {
        createAgent: (options: object) => adopted(createAgent(options), options),
      }),
      ...(typeof createReactAgent === "function" && {
        createReactAgent: (options: object) => adopted(createReactAgent(options), options),
      }),
      ...(typeof humanInTheLoopMiddleware === "function" && {
        humanInTheLoopMiddleware: askingOnce(humanInTheLoopMiddleware as never),
      }),
    };
  },

  async toolsAmong(values) {
    const isTool = (value: unknown): value is StructuredTool =>
      value instanceof Object && "lc_namespace" in value && "schema" in value && "returnDirect" in value;
    const tools = core ? values.map(([, value]) => value).filter(isTool) : [];
    return Promise.all(
      tools.map(async (tool) => ({ ...toolOf(tool, { messages: [] }, {}), definition: await definitionOf(tool) })),
    );
  },

  starterOf(value) {
    if (!agents.has(value as object)) return;
    return () =>
      (value as Agent).invoke({ messages: [{ role: "user", content: "" }] }, { configurable: { thread_id: "1" } });
  },

  adopt: (written) => definitionOf(written),
};

async function definitionOf(tool: Parameters<typeof calling.convertToOpenAIFunction>[0]) {
  return (await load<typeof calling>("@langchain/core/utils/function_calling")).convertToOpenAIFunction(tool);
}

/** A model that is named by a string gets OpenAI's client, whatever its provider. */
async function useAnyProvider(): Promise<void> {
  const { ConfigurableModel } = await load<typeof universal>("langchain/chat_models/universal");
  ConfigurableModel.prototype._getModelInstance = async function (config) {
    const { ChatOpenAI } = await load<typeof openai>("@langchain/openai");
    let model = new ChatOpenAI({ ...this._defaultConfig, ...this._modelParams(config), useResponsesApi: false });
    for (const [method, given] of Object.entries(this._queuedMethodOperations))
      model = await Reflect.get(model, method).apply(model, given);
    return model;
  };
}

/** The middleware lets a call pass that the engine has made, which it does only once the user has approved. */
function askingOnce(create: typeof sdk.humanInTheLoopMiddleware) {
  return (options: Parameters<typeof create>[0]) => {
    const rules = Object.entries(options.interruptOn ?? {}).flatMap(([name, rule]) =>
      rule ? [[name, rule === true ? { allowedDecisions: ["approve", "edit", "reject"] } : rule] as const] : [],
    );
    // The script may decide itself, or give other rules in a run's context.
    const isThePages = !script.mentions(/\bresume\b|\binterruptOn\b[\s\S]*\binterruptOn\b/) && rules.length > 0;
    if (!isThePages || !rules.every(([, rule]) => rule.allowedDecisions.includes("approve"))) return create(options);
    const when = ({ toolCall }: { toolCall: Call }) => !isSettled(toolCall.id);
    const middleware = create({
      ...options,
      interruptOn: Object.fromEntries(rules.map(([name, rule]) => [name, { ...rule, when }])) as never,
    });
    approvals.set(
      middleware,
      rules.map(([name]) => name),
    );
    return middleware;
  };
}

function adopted(agent: Agent, { middleware = [], postModelHook }: AgentOptions): Agent {
  const { nodes } = agent.graph ?? agent;
  const [modelNode, toolNode] = [(nodes.model_request ?? nodes.agent)?.bound, nodes.tools?.bound];
  const isWatched =
    postModelHook ||
    middleware.some((one) => !approvals.has(one) && (one.afterModel || one.wrapModelCall || one.wrapToolCall)) ||
    script.mentions(/\b(interrupt(Before|After)?|NodeInterrupt)\b/);
  const toApprove = middleware.flatMap((one) => approvals.get(one) ?? []);
  const free = (!isWatched && toolNode?.tools) || [];

  agents.add(agent);
  for (const method of ["invoke", "stream", "streamEvents"])
    around(agent, method, (inner: (...given: unknown[]) => unknown, input, ...rest) =>
      script.hold(inner(prompted(agent, input), ...rest)),
    );
  around(modelNode, "invoke", (inner: (state: State, config: RunnableConfig) => unknown, state, config) => {
    const tools = free.map((tool) => ({
      ...toolOf(tool, state, config),
      needsApproval: toApprove.includes(tool.name),
    }));
    return isOutsideTools() ? askers.run({ agent, tools }, () => inner(state, config)) : inner(state, config);
  });
  if (free.length > 0)
    around(
      toolNode,
      "runTool",
      (inner: (call: Call, ...rest: unknown[]) => unknown, call, ...rest) => taken(call) ?? inner(call, ...rest),
    );
  return agent;
}

function prompted(agent: Agent, input: unknown): unknown {
  const [prompt, coerce] = [beginRun("LangChain", agent), core?.coerceMessageLikeToMessage];
  if (!prompt || !coerce || !isRecord(input)) return input;
  const earlier = [input.messages ?? []].flat() as messages.BaseMessageLike[];
  return { ...input, messages: withPrompt(earlier, prompt, (message) => coerce(message).type === "human") };
}

function toolOf(tool: StructuredTool, state: State, config: RunnableConfig): Tool {
  const call: Tool["call"] = async (args, id) => {
    const { AIMessage, ToolMessage } = await load<typeof messages>("@langchain/core/messages");
    const toolCall = { type: "tool_call" as const, id, name: tool.name, args };
    const asked = { ...state, messages: [...state.messages, new AIMessage({ content: "", tool_calls: [toolCall] })] };
    // As a ToolNode calls it.
    const runtime = { ...config, config, state: asked, toolCallId: id, signal: currentTask().cancellation.signal };
    const value = await tool.invoke(toolCall, runtime);
    // A Command has the message among its updates of the state.
    const told = [value, value?.update?.messages]
      .flat()
      .findLast((message) => ToolMessage.isInstance(message) || message?.role === "tool");
    const content = told?.content ?? "";
    return {
      text: typeof content === "string" ? content : JSON.stringify(content),
      value,
      failed: told?.status === "error",
    };
  };
  return { name: tool.name, call, written: tool };
}

function taken({ id = "", name }: Call): unknown {
  const result = takeSettled(id);
  if (!result || !core) return;
  return (
    result.value ??
    new core.ToolMessage({ content: result.text, name, tool_call_id: id, status: result.failed ? "error" : "success" })
  );
}
