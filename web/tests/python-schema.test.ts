import { expect, py, test } from "./support/python";
import { calls } from "./support/servers";

const IMPORTS =
  "import datetime as dt, decimal, enum, uuid; from dataclasses import *; from typing import *; from pydantic import BaseModel, Field, field_validator\n";

const NULLABLE = (type) => ({ anyOf: [{ type }, { type: "null" }] });
const RECORD = { type: "object", properties: { x: { type: "integer" } }, required: ["x"] };

// Each row: definitions, an annotation, its schema, an argument, and the repr of what the function gets.
const TYPES = [
  ["", "float", { type: "number" }, 2, "2.0"],
  ["", "int | None", NULLABLE("integer"), null, "None"],
  ["", "'list[int]'", { type: "array", items: { type: "integer" } }, [1], "[1]"],
  ["", "set[int]", { type: "array", uniqueItems: true }, [1], "{1}"],
  ["", "tuple[int, ...]", { type: "array", items: { type: "integer" } }, [1, 2], "(1, 2)"],
  ["", "tuple[str, float]", { prefixItems: [{ type: "string" }, { type: "number" }] }, ["a", 1], "('a', 1.0)"],
  ["", "dict[int, str]", { additionalProperties: { type: "string" } }, { 1: "a" }, "{1: 'a'}"],
  ["", "Literal['a', 1]", { enum: ["a", 1] }, 1, "1"],
  ["", "Annotated[int, 'Floor', Field(ge=1)]", { description: "Floor", minimum: 1 }, 3, "3"],
  ["", "dt.date", { type: "string", format: "date" }, "2026-07-22", "datetime.date(2026, 7, 22)"],
  ["", "dt.datetime", { format: "date-time" }, "2026-07-22T08:00:00", "datetime.datetime(2026, 7, 22, 8, 0)"],
  ["", "dt.timedelta", { format: "duration" }, "P1DT1S", "datetime.timedelta(days=1, seconds=1)"],
  ["", "decimal.Decimal", { type: "number" }, 0.1, "Decimal('0.1')"],
  ["", "bytes", { type: "string" }, "é", py`b'\xc3\xa9'`],
  ["T = enum.Enum('T', {'A': 'a'})", "T", { type: "string", enum: ["a"] }, "a", "<T.A: 'a'>"],
  ["@dataclass\nclass T:\n x: int\n y: list = field(default_factory=list)", "T", RECORD, { x: 1 }, "T(x=1, y=[])"],
  ["class T(TypedDict):\n x: int\n y: 'NotRequired[int]'", "T", RECORD, { x: 1 }, "{'x': 1}"],
  ["class T(NamedTuple):\n x: int\n y: int = 2", "T", { type: "array", minItems: 1, maxItems: 2 }, [1], "T(x=1, y=2)"],
  ["class T(BaseModel):\n n: int = Field(alias='x')", "T", RECORD, { x: 1 }, "T(n=1)"],
  ["class T(BaseModel):\n kids: list['T'] = []", "T", { $ref: "#/$defs/T" }, { kids: [{}] }, "T(kids=[T(kids=[])])"],
  ["type T = int | list[T]", "T", { $ref: "#/$defs/T" }, [1, [2]], "[1, [2]]"],
  ["T = list[Union[int, 'T']]", "T", { type: "array" }, [1, [2]], "[1, [2]]"],
  [
    "@dataclass\nclass A:\n x: int = 0\n@dataclass\nclass B:\n y: int = 0",
    "A | B",
    { anyOf: [{ type: "object" }, { type: "object" }] },
    { y: 1 },
    "B(y=1)",
  ],
];

test("each annotation gives its schema, and its argument arrives as that type", async ({ api, endpoint, script }) => {
  // One source for all rows, so each row's names get its number.
  const sources = TYPES.map(([definitions, annotation], i) =>
    `${definitions}\ndef f${i}(value: ${annotation}): return repr(value)\n`.replace(/\bT\b/g, `T${i}`),
  );
  const project = script(IMPORTS + sources.join(""), {}, { prompt: "Go." });
  const { tools, diagnostics } = await api.describe(project);
  expect(diagnostics).toEqual([]);
  endpoint.script(calls(...TYPES.map(([, , , value], i) => [`f${i}`, { value }])));
  await api.run(project);
  const unnumbered = (text) => text.replace(/\bT\d+/g, "T");
  for (const [i, [, annotation, schema, , received]] of TYPES.entries()) {
    const made = JSON.parse(unnumbered(JSON.stringify(tools[i].function.parameters.properties.value)));
    expect.soft(made, annotation).toMatchObject(schema);
    expect.soft(unnumbered(endpoint.results()[i]), annotation).toBe(received);
  }
});

test("describe gives a script's tools, prompt and model, and asks nobody", async ({ api, endpoint, script }) => {
  endpoint.script();
  const description = await api.describe(
    script(py`from agno.agent import Agent
from agno.models.openai import OpenAIResponses
from agno.run import RunContext

def find(ctx: RunContext, files: list[str], agent, limit: int = 3):
    """Find things.

    Args:
        limit: At most so many.
    """
open("described.txt", "w").write("no")
model = OpenAIResponses(id="m", base_url="https://models.test/v1", api_key="secret")
Agent(model=model, tools=["CalculatorTools", find], include_tools=["find", "add"]).print_response("Hello")
raise SystemExit("not reached")`),
  );
  expect(description.diagnostics).toEqual([]);
  expect(description.tools.map((tool) => tool.function.name)).toEqual(["add", "find"]);
  expect(description.tools[1].function.parameters).toMatchObject({
    properties: { limit: { default: 3, description: "At most so many." } },
    required: ["files"],
  });
  expect(description.details.at(-1)).toMatchObject({ line: 5, hidden: ["ctx", "agent"] });
  expect(description.script).toEqual({
    prompt: "Hello",
    model: { base_url: "https://models.test/v1", id: "m", api: "responses" },
  });
  expect(endpoint.requests).toEqual([]);
  expect(await api.changedFiles()).not.toHaveProperty(["described.txt"]);
});

// The faults that only the sandbox or the engine finds. The others are in web/python/tests.
const FAULTS = [
  ["import io\ndef f(\n  x: io.BytesIO): ...", "error", 3, /f\.x: JSON cannot carry BytesIO/],
  ["def f(x: Missing): ...", "error", 1, /Missing, which names something that is not defined/],
  ["\nimport pandas", "error", 2, /Loupe has no module pandas.*loupe run --python/],
  ["from PIL import Image", "error", 1, /PIL has compiled code.*loupe run --python/],
  ["from agno.tools import tool\n@tool(cache_ttl='x')\ndef f(): ...", "error", 3, /cache_ttl must be a number/],
  ["import httpx\nhttpx.get('https://pages.test/')", "warning", 2, /without network/],
];

test("a fault is named at its line", async ({ api, script }) => {
  for (const [code, severity, line, message] of FAULTS) {
    const { diagnostics } = await api.describe(script(code));
    expect.soft(diagnostics, code).toMatchObject([{ severity, line, message: expect.stringMatching(message) }]);
  }
});

test("a misspelt guard comes with its fix, and no run starts", async ({ api, endpoint, script }) => {
  endpoint.script();
  const project = script("from agno.tools import tool\n@tool(strct=True)\ndef f(): ...", {}, { prompt: "Go." });
  expect((await api.describe(project)).diagnostics).toMatchObject([{ line: 2, fix: { from: "strct", to: "strict" } }]);
  expect(await api.run(project)).toMatchObject([{ type: "RunError" }]);
  expect(endpoint.requests).toEqual([]);
});

test("a source that never ends gives way to the next", async ({ api, script }) => {
  const [stuck, next] = await Promise.all([
    api.describe(script("while True: pass", { tool_timeout_seconds: 600 })),
    api.describe(script("def f(): ...")),
  ]);
  expect(stuck.diagnostics[0].message).toContain("still running when the source changed");
  expect(next.tools).toHaveLength(1);
});

test("a model's validators run, and their complaint goes to the model", async ({ api, script }) => {
  const project = script(py`${IMPORTS}
class Order(BaseModel):
    code: str
    when: dt.date | None = None

    @field_validator("code")
    @classmethod
    def upper(cls, code):
        assert code.isalpha(), "letters only"
        return code.upper()

def place(order: Order): return [order, order.model_dump_json(exclude_none=True)]`);
  const placed = await api.call(project, "place", { order: { code: "ab" } });
  expect(JSON.parse(placed.result)).toEqual([{ code: "AB", when: null }, '{"code":"AB"}']);
  expect((await api.call(project, "place", { order: { code: "1" } })).error).toMatch(/code\n.*letters only/);
});
