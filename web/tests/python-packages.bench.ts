// What real packages cost, beside a source that imports nothing. Each round takes every source in turn.
import { expect, test } from "./support/fixtures";
import { builtFile } from "./support/servers";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const KEYSTROKES = 7;

const FUNCTION = 'def ring(bell: str, times: int = 2) -> str:\n    """Ring a bell."""\n    return bell * times\n';
const SOURCES = {
  "No import": FUNCTION,
  pydantic: `from pydantic import BaseModel\nclass Bell(BaseModel):\n    name: str\n${FUNCTION.replace("bell: str", "bell: Bell")}`,
  LangChain: `from langchain.agents import create_agent\nfrom langchain.tools import tool\n@tool\n${FUNCTION}
create_agent("openai:gpt-4o", tools=[ring]).invoke({"messages": [("user", "Ring.")]})`,
  "OpenAI Agents": `from agents import Agent, Runner, function_tool\n@function_tool\n${FUNCTION}
Runner.run_sync(Agent(name="Ringer", tools=[ring]), "Ring.")`,
  "pydantic-ai": `from pydantic_ai import Agent\nagent = Agent("openai-chat:gpt-4o")\n@agent.tool_plain\n${FUNCTION}
agent.run_sync("Ring.")`,
  openai: `import openai\nopenai.OpenAI().chat.completions.create(model="m", messages=[{"role": "user", "content": "Ring."}],
  tools=[{"type": "function", "function": {"name": "ring", "parameters": {"type": "object"}}}])`,
  anthropic: `import anthropic\nanthropic.Anthropic().messages.create(model="m", messages=[{"role": "user", "content": "Ring."}],
  max_tokens=9, tools=[{"name": "ring", "input_schema": {"type": "object"}}])`,
  FastMCP: `from fastmcp import FastMCP\nserver = FastMCP("Bells")\n@server.tool\n${FUNCTION}`,
  smolagents: `from smolagents import tool\n@tool\n${FUNCTION.replace('."""', '.\n\n    Args:\n        bell: Which.\n        times: How often.\n    """')}`,
};

const median = (figures) => figures.toSorted((a, b) => a - b)[figures.length >> 1];

async function measure(browser, site, code) {
  const page = await browser.newPage();
  await page.goto(`${site.url}blank.html`);
  site.served.length = 0;
  const { tools, times } = await page.evaluate(
    async ([code, keystrokes]) => {
      const loupe = await (await import("./loupe.js")).start();
      const times = [];
      let tools = [];
      for (let typed = 0; typed <= keystrokes; typed++) {
        const began = performance.now();
        const source = { language: "python", code: `${code}\n#${"x".repeat(typed)}` };
        ({ tools } = await loupe.describe({ version: 1, source }));
        times.push(performance.now() - began);
      }
      return { tools, times };
    },
    [code, KEYSTROKES],
  );
  await page.close();
  expect(tools.map((tool) => tool.function.name)).toEqual(["ring"]);
  const bytes = [...new Set(site.served)].reduce((sum, path) => sum + builtFile(path).length, 0);
  return { cold: times[0], keystroke: median(times.slice(1)), bytes };
}

test("the first schema, cold and after a keystroke", async ({ browser, site }) => {
  const taken = Object.fromEntries(Object.keys(SOURCES).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, code] of Object.entries(SOURCES)) taken[name].push(await measure(browser, site, code));
  for (const [name, rounds] of Object.entries(taken)) {
    const of = (figure) => median(rounds.map(figure));
    const ratio = of(({ cold }, round) => cold / taken["No import"][round].cold).toFixed(1);
    const [cold, keystroke] = [of(({ cold }) => cold), of(({ keystroke }) => keystroke)].map(Math.round);
    const megabytes = (of(({ bytes }) => bytes) / 1e6).toFixed(2);
    console.log(`${name}: cold ${cold} ms (${ratio}×), after a keystroke ${keystroke} ms, ${megabytes} MB`);
  }
});
