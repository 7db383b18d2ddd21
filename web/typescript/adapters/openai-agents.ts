// The OpenAI Agents SDK.
import type * as sdk from "@openai/agents";
import { script } from "../runner/execution";
import {
  around,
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
import { isSchema, validate } from "../runner/plain";
import { currentTask } from "../runner/task";
import type { Tool } from "../runner/tools";

type FunctionTool = sdk.FunctionTool<unknown, never>;
type ToolOptions = Parameters<typeof sdk.tool>[0];
type Input = Parameters<sdk.Runner["run"]>[1];

/** How a tool was made, which the tool itself no longer shows. The SDK calls any tool that is not here. */
interface Making {
  options: Partial<ToolOptions>;
  /** The same tool, but it throws its errors and does not reword them. An agent's tool has none. */
  raising?: FunctionTool;
}

const makings = new WeakMap<object, Making>();
let real: typeof sdk | undefined;

export const openaiAgents: Framework = {
  id: "openai-agents",
  package: "@openai/agents",

  async amend(specifier, module) {
    if (specifier !== "@openai/agents") return;
    const agents = module as typeof sdk;
    real = agents;
    agents.setTraceProcessors([]); // which would send each run to OpenAI
    agents.setDefaultOpenAIKey(process.env.OPENAI_API_KEY ?? "");
    around(agents.Runner.prototype, "run", run);
    around(agents.Agent.prototype, "getAllTools", getAllTools);
    around(agents.Agent.prototype, "hasExplicitModelSettings", function (isExplicit: () => boolean) {
      // The settings that the SDK adds for OpenAI's latest models suit no other.
      if (!isExplicit()) this.modelSettings = { ...this.modelSettings, reasoning: undefined, text: undefined };
      return true;
    });
    around(agents.Agent.prototype, "asTool", (asTool: (options: object) => object, options) =>
      noted(asTool(options), { options }),
    );
    const tool = (options: ToolOptions) => {
      const raising = agents.tool({ errorFunction: null, ...options } as never) as FunctionTool;
      return noted(agents.tool(options), { options, raising });
    };
    return { tool };
  },

  async toolsAmong(values) {
    return values.flatMap(([, value]) => {
      const [tool, making] = [value as FunctionTool, makings.get(value as object)];
      if (!making || !real) return [];
      if (isGuarded(tool) || (making.options.isEnabled ?? true) !== true) {
        const message = `The guards of ${tool.name} apply only in an Agent of the SDK, so give it to one.`;
        script.report("error", message, script.places.of(tool.name).signature.line);
      }
      return { ...toolOf(tool, making, new real.RunContext()), definition: definitionOf(tool) };
    });
  },

  starterOf(value) {
    const agents = real;
    if (agents && value instanceof agents.Agent) return () => agents.run(value, "");
  },

  async adopt({ name, description, schema }) {
    const { tool } = await load<typeof sdk>("@openai/agents");
    return definitionOf(tool({ name, description, parameters: schema, execute() {} }) as FunctionTool);
  },
};

function noted<Made extends object>(tool: Made, making: Making): Made {
  makings.set(tool, making);
  return tool;
}

const definitionOf = ({ name, description, parameters, strict }: FunctionTool) => ({
  name,
  description,
  parameters,
  strict,
});

const isGuarded = (tool: FunctionTool) =>
  Boolean(tool.inputGuardrails?.length || tool.outputGuardrails?.length || tool.allowedCallers || tool.deferLoading);

function run(
  this: sdk.Runner,
  inner: (agent: sdk.Agent, input: Input, options?: object) => unknown,
  agent: sdk.Agent,
  input: Input,
  options?: object,
) {
  const prompt = beginRun("the OpenAI Agents SDK", agent);
  // Side by side, the engine might call a tool before one trips. While declaring, an agent of theirs would ask first.
  const inTurn = <Guardrail>(guardrails: Guardrail[]) =>
    script.request.stop && isOutsideTools()
      ? []
      : guardrails.map((guardrail) => ({ ...guardrail, runInParallel: false }));
  const runner = this as unknown as { inputGuardrailDefs: object[] };
  [agent.inputGuardrails, runner.inputGuardrailDefs] = [
    inTurn(agent.inputGuardrails),
    inTurn(runner.inputGuardrailDefs),
  ];
  const earlier = Array.isArray(input) ? input : [];
  const given = prompt ? withPrompt(earlier, prompt, (item) => "role" in item && item.role === "user") : input;
  const isWatched = Boolean(this.config.toolExecution) || "toolExecution" in { ...options };
  const prompted = prompt && earlier.length === 0 ? prompt : given;
  return script.hold(askers.run({ agent, tools: [], isWatched }, () => inner(agent, prompted, options)));
}

/** The SDK asks for these before each request. */
async function getAllTools(this: sdk.Agent, inner: sdk.Agent["getAllTools"], context: sdk.RunContext, ...rest: []) {
  const [tools, asker] = [await inner(context, ...rest), askers.getStore()];
  if (!asker || !isOutsideTools()) return tools;
  const scriptApproves = script.mentions(/\binterruptions\b/);
  const isWatched = asker.isWatched || script.mentions(/\bagent_tool_start\b/);
  [asker.agent, asker.tools] = [this, []];
  return tools.map((tool) => {
    const [own, making] = [tool as FunctionTool, makings.get(tool)];
    const mayAsk = making && (making.options.needsApproval || !making.raising);
    if (!making || isWatched || isGuarded(own) || own.outputSchema || (scriptApproves && mayAsk)) return tool;
    asker.tools.push(toolOf(own, making, context));
    return takingSettled(own);
  });
}

function toolOf(tool: FunctionTool, { options, raising = tool }: Making, context: sdk.RunContext): Tool {
  const call: Tool["call"] = async (given, callId) => {
    const input = JSON.stringify(given);
    const toolCall = { type: "function_call" as const, callId, name: tool.name, arguments: input };
    const details = { toolCall, signal: currentTask().cancellation.signal };
    const value = await raising.invoke(context, input, details).catch(async (error) => {
      // The SDK's own message keeps quiet about what was wrong.
      if (error?.name === "InvalidToolInputError" && isSchema(options.parameters))
        await validate(options.parameters, given);
      throw error;
    });
    return { text: typeof value === "object" ? JSON.stringify(value) : String(value), value };
  };
  const written = { description: tool.description, schema: options.parameters };
  return { name: tool.name, call, needsApproval: Boolean(options.needsApproval), written };
}

function takingSettled(tool: FunctionTool): sdk.Tool {
  const taking: FunctionTool = {
    ...tool,
    needsApproval: async (context, input, callId) => !isSettled(callId) && tool.needsApproval(context, input, callId),
    async invoke(context, input, details) {
      const result = takeSettled(details?.toolCall?.callId);
      return result ? valueIn(result) : tool.invoke(context, input, details);
    },
  };
  return taking as sdk.Tool;
}
