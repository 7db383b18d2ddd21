// What a first course on Agno's tools sets as homework, done with no key and no network.
import { expect, py, test, textOf } from "./support/python";

const MODEL = py`
import os
from agno.agent import Agent
from agno.models.openai import OpenAIChat

model = OpenAIChat(id="a-model", api_key=os.getenv("MY_KEY"), base_url="https://models.invalid/v1")
`;

const homework = (code) => ({ version: 1, sample_data: true, source: { language: "python", code: MODEL + code } });
const callsIn = (events) => events.filter(({ type }) => type === "ToolCallCompleted");

test("a word counter gets the whole passage, and debug_mode logs the loop", async ({ api }) => {
  const passage = "Rain fell all night. Then the river rose, and nobody could count the words: they ran.";
  const events = await api.run(
    homework(py`
def word_count(text: str) -> dict:
    return {"words": len(text.split()), "characters": len(text)}

Agent(model=model, tools=[word_count], debug_mode=True).print_response("How many words in this passage? ${passage}")
`),
  );
  expect(callsIn(events).map(({ result }) => JSON.parse(result))).toEqual([{ words: 16, characters: passage.length }]);
  expect(textOf(events, "Debug")).toContain("word_count");
  expect(events.at(-1).content).toContain("**words**: 16");
});

test("a news agent cites its three sample results", async ({ api }) => {
  const events = await api.run(
    homework(py`
from agno.tools.duckduckgo import DuckDuckGoTools

kit = DuckDuckGoTools(fixed_max_results=3)
Agent(model=model, tools=[kit], instructions=["Link to each source."], markdown=True).print_response("Today's tech news")
`),
  );
  const html = await api.page.evaluate(async (text) => (await window.loupe).markdown(text), events.at(-1).content);
  expect(html.match(/<a href="https:\/\/sample\.invalid\/stories\/\d+"[^>]*>\[Sample\] /g)).toHaveLength(3);
});

test("an agent that is asked for five prices in sequence stops at its limit of three", async ({ api }) => {
  const events = await api.run(
    homework(py`
from agno.tools.yfinance import YFinanceTools

agent = Agent(model=model, tools=[YFinanceTools(all=True)], include_tools=["get_current_stock_price"], tool_call_limit=3)
agent.print_response("Fetch the stock prices of 5 firms in sequence")
`),
  );
  expect(callsIn(events).map(({ result, error }) => error ?? JSON.parse(result).symbol)).toEqual([
    "EXAMPLE1",
    "EXAMPLE2",
    "EXAMPLE3",
    expect.stringContaining("limit of 3"),
  ]);
  expect(events.at(-1).content).toContain("leaves 1 unmade");
});
