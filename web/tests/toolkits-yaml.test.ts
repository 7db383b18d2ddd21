import { readAgents } from "../src/agents-yaml/read";
import { expect, test } from "./support/fixtures";
import { calls, says } from "./support/servers";

const CREW = `framework: crewai
topic: herons
agents:
  counter:
    role: Counter of {topic}
    goal: Count well
    instructions: You have kept count since {year}.
    tools:
      - CalculatorTools
    tasks:
      count:
        description: Count the {topic}.
        expected_output: A number.
  writer:
    backstory: You write briefly.
    tasks:
      report:
        description: Report on {topic}.
        context: [count]
`;

const faultsOf = (text) => readAgents(text).diagnostics.map(({ line, message }) => `${line}: ${message}`);

test("a file reads the same however it was saved", () => {
  const expected = readAgents(CREW);
  expect(expected.agent.tasks.map(({ member }) => member)).toEqual(["counter", "writer"]);
  for (const saved of [
    Buffer.from(`\ufeff${CREW.replaceAll("\n", "\r\n")}`),
    Buffer.from(`\ufeff${CREW}`, "utf16le"),
    `\`\`\`yaml\n${CREW}\`\`\`\n`,
    CREW.replaceAll(": ", ":\u00a0"),
  ]) {
    expect(readAgents(saved)).toEqual(expected);
  }
});

test("roles, input, anchors, a task's own tools and an agent without tasks", () => {
  const { agent, prompt, diagnostics } = readAgents(`input: 1.10
topic: unused
roles:
  a: &base
    backstory: Looks things up.
    tools: ["", duckduckgo]
  b:
    <<: *base
    tasks:
      t: {description: Add., tools: CalculatorTools}
`);
  expect([prompt, diagnostics]).toEqual(["1.10", []]);
  expect(agent.members.map(({ name, tools }) => `${name}: ${tools}`)).toEqual([
    "a: duckduckgo",
    "b: duckduckgo",
    "b (t): CalculatorTools",
  ]);
  expect(agent.tasks).toMatchObject([{ member: "a", description: "Looks things up." }, { member: "b (t)" }]);
});

test("a hierarchical process becomes a team that the model leads", async ({ api, endpoint }) => {
  const { agent, prompt } = readAgents(`process: hierarchical\n${CREW}`);
  expect(agent).toMatchObject({
    dependencies: { topic: "herons" },
    members: [{ name: "counter" }, { name: "writer" }],
  });
  expect(agent.tasks).toBeUndefined();
  expect(agent.instructions).toContain("For writer: Report on {topic}.");

  endpoint.script(calls(["delegate_task_to_member", { member_id: "counter", task: "Count." }]), says("Seventeen."));
  expect((await api.run(api.project("", agent, { prompt }))).at(-1).type).toBe("RunCompleted");
  const [leading, counting] = endpoint.requests;
  expect(leading.messages[0].content).toContain("For writer: Report on herons.");
  expect(counting.messages[0].content).toContain("Counter of herons");
  expect(endpoint.results()).toEqual(["Seventeen."]);
});

test("each fault is named at its line", () => {
  for (const [from, to, fault] of [
    ["    goal:", "\tgoal:", /^6: Tabs are not allowed/],
    ["[count]", "[cuont]", /^19: context names cuont/],
    ["Count the {topic}.", "{topic}", /^12: description must be text/],
    ["description: Report on {topic}.", "", /^17: The task report needs a description/],
    ["goal:", "gaol:", /^6: gaol is not read/],
    ["  writer:", "  counter:", /^14: Map keys must be unique/],
    ["framework: crewai", "process: workflow", /^1: process must be sequential or hierarchical/],
    ["You write briefly.", "*style", /^15: There is no anchor named style/],
    [CREW, "", /^1: The file names no agents/],
  ]) {
    expect(faultsOf(CREW.replace(from, to))).toEqual([expect.stringMatching(fault)]);
  }
});

test("tasks run in order, nested, through a pause", async ({ api, endpoint }) => {
  const { agent, prompt } = readAgents(CREW);
  agent.members[0].tool_options = { add: { requires_confirmation: true } };
  const project = api.project("", agent, { prompt });
  endpoint.script(calls(["add", { a: 8, b: 9 }]), says("Seventeen."), says("There are seventeen."));
  const paused = await api.run(project);
  const [{ call_id }] = paused.at(-1).pending;
  const events = [...paused, ...(await api.resume(project, paused, { [call_id]: { approve: true } }))];

  expect(events.at(-1)).toMatchObject({ type: "RunCompleted", content: "There are seventeen." });
  const starts = events.filter(({ type }) => type === "RunStarted").slice(1);
  expect(starts.map((start) => [start.agent, start.parent_run_id])).toEqual([
    ["counter", events[0].run_id],
    ["writer", events[0].run_id],
  ]);
  const [counting, , writing] = endpoint.requests;
  expect(counting.messages[0].content).toMatch(/since \{year\}[\s\S]*Counter of herons/);
  expect(writing.messages[1].content).toBe("Report on herons.\n\nResult of task count:\nSeventeen.");
  expect((await api.request(events)).body).toBe(writing.body);
});

test("the page opens a file, runs it, and shows it again after a reload", async ({ page, site }) => {
  const open = (text) =>
    page
      .getByRole("region", { name: "Settings" })
      .locator("input[type=file]")
      .setInputFiles({ name: "agents.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await page.goto(site.url);
  await page.getByRole("button", { name: "Team" }).click();
  await open(CREW.replace("[count]", "[nothing]"));
  await expect(page.getByText("agents.yaml, line 19: context names nothing")).toBeVisible();

  await open(CREW);
  await expect(page.getByRole("textbox", { name: "Prompt" })).toHaveValue("herons");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  const nested = page.getByRole("region", { name: "Trace" }).locator(".run .run > .prompt");
  await expect(nested).toHaveText([/counter.*Count the herons/, /writer.*Report on herons/]);
  await expect(page.getByRole("button", { name: "Run", exact: true })).toBeEnabled();
  await page.reload();
  await expect(nested).toHaveCount(2);
});
