// Stepping, rewinding, forking, and playing the model.
import { violations } from "./support/axe";
import { textOf } from "./support/fixtures";
import { expect, test } from "./support/playground";
import { calls, says } from "./support/servers";

const COUNTING = `import "fmt"

var made int

// Add adds two numbers.
func Add(a, b int) int {
	made++
	fmt.Println("call number", made)
	return a + b
}
`;

const litPhase = (app) => app.trace.locator('[aria-current="step"]');

test("a run goes step by step from the keyboard, across a reload, and can be wound back", { tag: "@slow" }, async ({
  app,
  endpoint,
}) => {
  endpoint.script(calls(["lookup_order", { order_id: "A1" }], ["lookup_order", { order_id: "B2" }]), says("Shipped."));
  await app.use(endpoint.model);
  const step = async (caption) => {
    await expect(app.button("Step")).toBeEnabled();
    await app.page.keyboard.press("Enter");
    await expect(app.trace).toContainText(caption);
  };
  await app.button("Step").focus();
  await step("Paused before the request is sent.");
  await expect(litPhase(app)).toHaveText("Send");
  await app.trace.getByText("Request", { exact: true }).click();
  await expect(app.trace).toContainText('"name": "lookup_order"');
  expect(endpoint.requests).toHaveLength(0);

  await app.button("Step").focus();
  await step("Paused before lookup_order runs.");
  await expect(litPhase(app)).toHaveText("Execute");
  await expect(app.trace.locator('[data-label="result"]')).toHaveCount(0);
  await step("Edit result");
  await expect(app.trace.locator('[data-label="result"]')).toHaveCount(1);

  await app.reloadAfterRun();
  await app.button("Step").click();
  await expect(app.trace).toContainText("Paused before the request is sent.");
  await app.trace.getByText("What it adds").click();
  await expect(app.trace).toContainText("1 message sent again and 3 new");
  await app.button("Run").click();
  await expect(litPhase(app)).toHaveText("Answer");
  await expect(app.trace.getByRole("heading", { name: /^Turn/ })).toHaveCount(2);
  expect(endpoint.requests).toHaveLength(2);

  const slider = app.trace.getByRole("slider");
  await slider.press("Home");
  await expect(app.trace).not.toContainText("Turn 1");
  for (const phase of ["Send", "Choose", "Execute", "Feed back", "Execute", "Feed back", "Send"]) {
    await slider.press("ArrowRight");
    await expect(litPhase(app)).toHaveText(phase);
  }
  await expect(app.trace).not.toContainText("Shipped.");
  expect(await violations(app.page)).toEqual([]);
  await slider.press("End");
  await expect(app.trace).toContainText("Shipped.");
});

test("a fork changes a result, arguments, the source or the prompt, and repeats nothing", async ({ app, endpoint }) => {
  endpoint.script(calls(["add", { a: 1, b: 2 }], ["add", { a: 10, b: 20 }]), says("Original."));
  await app.use(endpoint.model);
  await app.write(COUNTING);
  await app.ask("Add them.");
  const branch = app.trace.getByRole("combobox", { name: "Branch" });
  const expectOnly = async (answer, results) => {
    await expect(app.trace).toContainText(answer);
    await expect(app.trace).toContainText("Completed");
    expect([endpoint.requests.length, endpoint.results()]).toEqual([1, results]);
  };
  const edit = async (link, label, text, answer) => {
    endpoint.script(says(answer));
    await app.button(link).first().click();
    await app.field(label).fill(text);
    await app.button("Fork and continue").click();
  };

  await expect(app.trace).toContainText("Original.");
  await edit("Edit result", "New result", "seven", "Told seven.");
  await expectOnly("Told seven.", ["seven", "30"]);
  await expect(app.trace).toContainText("The result was edited by hand.");

  await edit("Edit arguments", "New arguments", '{"a":4,"b":4}', "Told eight.");
  await expectOnly("Told eight.", ["8", "30"]);
  await expect(app.trace).toContainText("call number 3");
  await expect(app.trace).not.toContainText("call number 4");

  await branch.selectOption("Original");
  await expect(app.trace).toContainText("Original.");
  await app.trace.getByRole("slider").fill("2");
  await app.button("Fork here").click();
  await app.write(COUNTING.replace("a + b", "a * b"));
  endpoint.script(says("Multiplied."));
  await app.button("Continue").click();
  await expectOnly("Multiplied.", ["2", "200"]);

  await app.reloadAfterRun();
  await app.button("Compare").click();
  await expect(app.page.getByRole("region", { name: "First branch" })).toContainText("Original.");
  await expect(app.page.getByRole("region", { name: "Second branch" })).toContainText("Multiplied.");
  expect(await violations(app.page)).toEqual([]);
  await app.button("Done").click();
  await branch.selectOption("Original");
  await app.button("Restore its source").click();
  await expect(app.source).toContainText("a + b");

  await edit("Edit prompt", "New prompt", "Say hello.", "Hello.");
  await expectOnly("Hello.", []);
  expect(endpoint.requests[0].messages).toEqual([{ role: "user", content: "Say hello." }]);
  await expect(branch.getByRole("option")).toHaveCount(5);
});

test("the visitor plays the model, on a phone", async ({ app }) => {
  await app.page.getByRole("button", { name: /^Model/ }).click();
  await app.field("Endpoint").selectOption("You are the model");
  await app.button("Done").click();
  await app.page.setViewportSize({ width: 390, height: 800 });
  await app.ask("Where is <b>my</b> order?");
  const form = app.trace.getByRole("group", { name: "You are the model" });
  await expect(form).toContainText("Where is <b>my</b> order?");
  await app.field("Call a tool").selectOption("lookup_order");
  await app.field("order_id").fill("Z9");
  expect(await violations(app.page)).toEqual([]);
  await app.button("Add this call to the reply").click();
  await app.button("Reply").click();
  await expect(form.locator('[data-label="tool"]')).toContainText("Z9");
  await app.field("Answer").fill("It has **shipped**.");
  await app.button("Reply").click();
  await expect(app.trace.locator("strong")).toHaveText("shipped");
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("a script that handles its own pauses is stepped without knowing", async ({ api, endpoint }) => {
  const code = `from agno.agent import Agent
from agno.tools import tool

def add(a: int, b: int) -> int:
    return a + b

@tool(requires_confirmation=True)
def wipe() -> str:
    return "wiped"

agent = Agent(tools=[add, wipe])
response = agent.run("Go.")
print("pending:", [r.tool_execution.tool_name for r in response.active_requirements])
for requirement in response.active_requirements:
    requirement.confirm()
print(agent.continue_run(run_id=response.run_id, requirements=response.requirements).content)
`;
  endpoint.script(calls(["add", { a: 1, b: 2 }], ["wipe"]));
  const project = api.project("", {}, { source: { language: "python", code } });
  const events = await api.run(project, { step: true });
  const stops = [];
  while (events.at(-1).type === "RunPaused") {
    const [{ call_id, name, kind }] = events.at(-1).pending;
    stops.push(`${kind} ${name}`);
    events.push(...(await api.resume(project, events, { [call_id]: { approve: true } }, { step: true })));
  }
  expect(stops).toEqual(["step ", "step add", "step "]);
  expect(textOf(events, "Output")).toBe("pending: ['wipe']\nDone.\n");
  expect(endpoint.results()).toEqual(["3", "wiped"]);
});
