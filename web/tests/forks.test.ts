// Forks of a script's run, which replay the script against the shortened log.
import { expect, test } from "./support/playground";
import { calls, says } from "./support/servers";

const SCRIPT = `from agno.agent import Agent
from agno.team import Team

def add(a: int, b: int) -> int:
    print("adding", a, "and", b)
    return a + b

print("The script begins.")
first = Agent(tools=[add]).run("Add.")
print("first:", first.content)
team = Team(members=[Agent(name="Adder", tools=[add])])
print("second:", team.run("Check " + first.content).content)
`;

const delegates = () => calls(["delegate_task_to_member", { member_id: "adder", task: "Add again." }]);

test("a script with a team and two run calls is forked, in the second run of its session", { tag: "@slow" }, async ({
  app,
  endpoint,
}) => {
  await app.use(endpoint.model);
  await app.button("Python").click();
  await app.write(SCRIPT);
  await expect(app.field("Prompt")).toHaveAttribute("placeholder", "Add.");
  const latest = app.trace.locator("article:not(article article)").last();
  const expectEnd = async (printed, requests) => {
    await expect(latest).toContainText(new RegExp(`${printed}.*Completed`, "s"));
    await expect(app.button("Run")).toBeVisible();
    expect(endpoint.requests).toHaveLength(requests);
    await expect(latest.getByText("The script begins.")).toHaveCount(1);
  };
  const edit = async (link, label, text) => {
    await link.click();
    await app.field(label).fill(text);
    await app.button("Fork and continue").click();
  };
  const forkAt = async (caption) => {
    const slider = app.trace.getByRole("slider");
    await slider.press("ArrowLeft");
    while (!(await slider.getAttribute("aria-valuetext")).includes(caption)) await slider.press("ArrowLeft");
    await app.button("Fork here").click();
    await app.button("Continue").click();
  };

  endpoint.script(says("Earlier."), says("Earlier too."));
  await app.button("Run").click();
  await expectEnd("second: Earlier too.", 2);
  endpoint.script(calls(["add", { a: 1, b: 2 }]), says("Three."), delegates(), calls(["add", { a: 5, b: 5 }]));
  await app.button("Run").click();
  await expectEnd("first: Three.*second: Done.", 6);

  // The member's call, in the second run call.
  endpoint.script(says("Twelve."), says("The member says twelve."));
  await edit(latest.getByRole("button", { name: "Edit arguments" }).nth(1), "New arguments", '{"a":6,"b":6}');
  await expectEnd("first: Three.*adding 6 and 6.*second: The member says twelve.", 2);
  expect(endpoint.requests.map(({ messages }) => messages.at(-1).content)).toEqual(["12", "Twelve."]);

  // Just after the second run call has its answer.
  endpoint.script();
  await forkAt("The loop ends with an answer.");
  await expectEnd("replayed.*second: The member says twelve.|second: The member says twelve.*replayed", 0);

  // The first run call, whose answer the script passes on.
  endpoint.script(says("Seven."), says("Checked."));
  await edit(latest.getByRole("button", { name: "Edit result" }).first(), "New result", "7");
  await expectEnd("first: Seven.*second: Checked.", 2);
  expect(endpoint.requests.map(({ messages }) => messages.map(({ content }) => content).slice(-1)[0])).toEqual([
    "7",
    "Check Seven.",
  ]);
  expect(endpoint.requests[0].body).toContain("Earlier.");

  endpoint.script(says("Anew."), says("Checked anew."));
  await forkAt("The prompt begins a run.");
  await expectEnd("first: Anew.*second: Checked anew.", 2);
});
