// Vercel's AI SDK.
import type * as openai from "@ai-sdk/openai";
import type * as sdk from "ai";
import { isRecord } from "../reader/values";
import { script } from "../runner/execution";
import {
  askers,
  beginRun,
  type Framework,
  isOutsideTools,
  isSettled,
  takeSettled,
  valueIn,
  withPrompt,
} from "../runner/frameworks";
import { load } from "../runner/host";
import { validate } from "../runner/plain";
import { currentTask } from "../runner/task";
import type { Tool } from "../runner/tools";

type Options = Parameters<typeof sdk.generateText>[0];
type Prompt = Pick<Options, "prompt" | "messages">;
/** What a tool is told of the step that calls it. */
type Step = { messages: sdk.ModelMessage[]; toolsContext?: Record<string, unknown> };

const TITLE = "the AI SDK";
/** Options that come between a reply and its tools. */
const BETWEEN =
  /(refineToolInput|repairToolCall|toolCallConcurrency|toolCallers|sandbox|steering|^timeout|^abortSignal)$/;
const comesBetween = (options: object) =>
  Object.entries(options).some(([key, value]) => value !== undefined && BETWEEN.test(key));
/** A script's calls of the SDK's functions count as one agent, to which the project's settings apply. */
const FUNCTIONS = {};

let real: typeof sdk | undefined;

export const ai: Framework = {
  id: "ai",
  package: "ai",

  async amend(specifier, module) {
    if (specifier !== "ai") return;
    real = module as typeof sdk;
    // A model that is named by a string would be asked through Vercel's gateway.
    const { createOpenAI } = await load<typeof openai>("@ai-sdk/openai");
    const provider = createOpenAI();
    const gateway = Object.assign((id: string) => provider.chat(id), provider, { languageModel: provider.chat });
    globalThis.AI_SDK_DEFAULT_PROVIDER = gateway;
    const functions = ["generateText", "streamText", "generateObject", "streamObject"].filter((name) => module[name]);
    const agents = ["ToolLoopAgent", "Experimental_Agent"].filter((name) => module[name]);
    return Object.fromEntries([
      ["gateway", gateway],
      ["createGateway", () => gateway],
      ...functions.map((name) => [name, running(module[name] as (options: Options) => unknown)]),
      ...agents.map((name) => [name, agentClass(module[name] as typeof sdk.ToolLoopAgent)]),
    ]);
  },

  async toolsAmong(values) {
    const tools: Tool[] = [];
    for (const [name, value] of real ? values : []) {
      if (!isRecord(value) || !("inputSchema" in value || ("parameters" in value && "execute" in value))) continue;
      const tool = value as sdk.Tool;
      checkTool(name, tool);
      const made = toolOf(name, tool, { messages: [] });
      tools.push({ ...made, needsApproval: Boolean(tool.needsApproval), definition: await definitionOf(name, tool) });
    }
    return tools;
  },

  starterOf(value) {
    if (real?.ToolLoopAgent && value instanceof real.ToolLoopAgent)
      return () => value.generate({ prompt: "" } as never);
  },

  adopt: ({ name, description, schema }) => definitionOf(name, { description, inputSchema: schema }),
};

async function definitionOf(name: string, { description, inputSchema, strict }: sdk.Tool) {
  const { asSchema } = await load<typeof sdk>("ai");
  const text = typeof description === "function" ? description({} as never) : description;
  return { name, description: text, parameters: await asSchema(inputSchema).jsonSchema, strict };
}

function running(generate: (options: Options) => unknown) {
  return (options: Options) => within(FUNCTIONS, options, (prompted) => generate(adapted(prompted)));
}

function agentClass(Agent: typeof sdk.ToolLoopAgent) {
  return class ToolLoopAgent extends Agent {
    constructor(settings: sdk.ToolLoopAgentSettings) {
      const prepareCall: typeof settings.prepareCall = async (call) =>
        adapted(((await settings.prepareCall?.(call)) ?? call) as never) as never;
      super({ ...settings, prepareCall });
    }

    override generate(options: Parameters<sdk.ToolLoopAgent["generate"]>[0]) {
      return within(this, options, (prompted) => super.generate(prompted));
    }

    override stream(options: Parameters<sdk.ToolLoopAgent["stream"]>[0]) {
      return within(this, options, (prompted) => super.stream(prompted));
    }
  };
}

/** Makes a run call, with the project's prompt if it is the first. */
function within<Given extends Prompt, Returned>(
  caller: object,
  options: Given,
  run: (options: Given) => Returned,
): Returned {
  const agent = caller === FUNCTIONS && askers.getStore() ? {} : caller;
  const prompt = beginRun(TITLE, agent);
  const earlier = options.messages ?? (Array.isArray(options.prompt) ? options.prompt : []);
  const prompted = prompt
    ? { ...options, prompt: undefined, messages: withPrompt(earlier, prompt, ({ role }) => role === "user") }
    : options;
  return script.hold(askers.run({ agent, tools: [], isWatched: comesBetween(options) }, () => run(prompted)));
}

/** Offers the engine the tools that have no guard of the SDK's, and has the SDK take their results. */
function adapted(given: Options): Options {
  // Otherwise the SDK would refer to earlier replies by their ids at OpenAI.
  const providerOptions = { ...given.providerOptions, openai: { ...given.providerOptions?.openai, store: false } };
  const [options, asker] = [{ ...given, providerOptions }, askers.getStore()];
  if ("maxSteps" in options)
    script.report("warning", "This version of the AI SDK ignores maxSteps. Use stopWhen.", script.line);
  const all = Object.entries<sdk.Tool>(options.tools ?? {});
  for (const [name, tool] of all) checkTool(name, tool);
  const isWatched =
    asker?.isWatched || // an agent's prepareCall does not see all the options of the call
    comesBetween(options) ||
    typeof options.toolApproval === "function" ||
    script.mentions(/\bwrap(LanguageModel|Provider)\b/);
  if (!asker || !isOutsideTools() || isWatched) return options;

  const scriptApproves = script.mentions(/tool-approval-response|\bapprovalId\b/);
  const tools: sdk.ToolSet = { ...options.tools };
  const toolApproval: Record<string, unknown> = { ...options.toolApproval };
  const free = all.flatMap(([name, tool]) => {
    const rule = toolApproval[name] ?? (tool.needsApproval ? "user-approval" : "approved");
    const status = isRecord(rule) ? rule.type : rule;
    const needsApproval = status === "user-approval" && !scriptApproves;
    const isFree = needsApproval || status === "approved" || status === "not-applicable";
    if (!isFree || !tool.execute || tool.onInputStart || tool.onInputAvailable) return [];
    const unlessSettled = (_: unknown, { toolCallId }: { toolCallId: string }) =>
      isSettled(toolCallId) ? undefined : rule;
    if (needsApproval) toolApproval[name] = unlessSettled;
    tools[name] = takingSettled(tool);
    return { name, tool, needsApproval };
  });
  const prepareStep: Options["prepareStep"] = async (step) => {
    const changes = await options.prepareStep?.(step);
    const isOff = (changes?.toolChoice ?? options.toolChoice) === "none";
    const told = { ...step, ...changes, messages: changes?.messages ?? step.messages };
    asker.tools = isOff
      ? []
      : free.map(({ name, tool, needsApproval }) => ({ ...toolOf(name, tool, told), needsApproval }));
    return changes;
  };
  return { ...options, tools, toolApproval, prepareStep } as Options;
}

function checkTool(name: string, tool: sdk.Tool): void {
  if ("parameters" in tool && !tool.inputSchema) {
    const message = `The AI SDK takes the schema of ${name} as inputSchema, and would ignore parameters.`;
    script.report("error", message, script.places.of(name).signature.line);
  }
}

function toolOf(name: string, tool: sdk.Tool, { messages, toolsContext }: Step): Tool {
  const call: Tool["call"] = async (given, toolCallId) => {
    const { asSchema } = await load<typeof sdk>("ai");
    const checked = (await asSchema(tool.inputSchema).validate?.(given)) ?? { success: true, value: given };
    if (!checked.success) return { text: checked.error.message, failed: true };
    const context = tool.contextSchema
      ? await validate(tool.contextSchema, toolsContext?.[name])
      : toolsContext?.[name];
    const abortSignal = currentTask().cancellation.signal;
    const coming = tool.execute?.(checked.value, { toolCallId, messages, abortSignal, context });
    let value: unknown;
    // A generator's last value is the result.
    for await (value of Symbol.asyncIterator in Object(coming) ? coming : [coming]);
    const output = await tool.toModelOutput?.({ toolCallId, input: checked.value, output: value });
    const told = output && "value" in output ? output.value : (output ?? value);
    const text = typeof told === "string" ? told : JSON.stringify(told ?? null);
    return { text, value, failed: output?.type.startsWith("error") };
  };
  return { name, call: tool.execute && call, written: { description: tool.description, schema: tool.inputSchema } };
}

function takingSettled(tool: sdk.Tool): sdk.Tool {
  const texts = new Map<string, string>();
  const execute: sdk.Tool["execute"] = (input, options) => {
    const result = takeSettled(options.toolCallId);
    if (!result) return tool.execute?.(input, options); // the reply came from a model of the script's own
    if (result.failed) throw new Error(result.text);
    texts.set(options.toolCallId, result.text);
    return valueIn(result);
  };
  const toModelOutput: sdk.Tool["toModelOutput"] = (made) => {
    const value = texts.get(made.toolCallId);
    return value === undefined && tool.toModelOutput ? tool.toModelOutput(made) : { type: "text", value: value ?? "" };
  };
  return { ...tool, execute, ...(tool.toModelOutput && { toModelOutput }) } as sdk.Tool;
}
