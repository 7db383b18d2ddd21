// What the runner does is tested under Node, in internal/service. These show what only the sandbox can.
import { readFileSync } from "node:fs";
import { test as base, expect, textOf } from "./support/fixtures";
import { calls, raw } from "./support/servers";

const shared = (name: string) =>
  readFileSync(new URL(`../../internal/service/testdata/typescript/${name}`, import.meta.url), "utf8");

const test = base.extend({
  project: ({ api }, use) => use((code, agent) => api.project("", agent, { source: { language: "typescript", code } })),
});

test("the bundled frameworks do what they do under Node", async ({ api, endpoint, project }) => {
  for (const framework of ["ai", "ai_agent", "openai_agents", "langchain", "langgraph", "mcp", "mcp_v1"]) {
    endpoint.script(calls(["book", { room: 4, hours: 2 }]));
    const events = await api.run(project(shared(`${framework}.ts`)));
    expect(events.at(-1), framework).toMatchObject({ type: "RunCompleted" });
    expect(textOf(events, "Output"), framework).toMatch(/^booking\n(Ann has room 4 for 2 Done\.\n)?$/);
    expect(endpoint.results(), framework).toEqual(["Ann has room 4 for 2"]);
  }
  const compared = await api.page.evaluate(
    async (given) => (await window.loupe).schemas(given),
    project(shared("plain.ts")),
  );
  expect(compared).toEqual(JSON.parse(shared("plain.json")));
});

test("calls that overlap keep their own output, and fetch goes through the broker", async ({
  api,
  endpoint,
  project,
}) => {
  endpoint.routes["/note"] = raw(200, "kept");
  const { origin } = new URL(endpoint.model.base_url);
  const code = `let release
const released = new Promise((resolve) => (release = resolve))
export async function first() {
  await released
  for await (const piece of [fetch("${origin}/note")]) console.log("first", { text: await piece.text() })
}
export async function second() {
  release()
  await fetch("https://elsewhere.test/").catch((error) => console.log("second", error.name))
  null.x
}`;
  endpoint.script(calls(["first"], ["second"]));
  const events = await api.run(project(code), { allowOrigins: [origin] });
  const idOf = (name) => events.find((event) => event.type === "ToolCallStarted" && event.name === name).call_id;
  const printedBy = (name) =>
    textOf(
      events.filter(({ call_id }) => call_id === idOf(name)),
      "Output",
    );
  expect([printedBy("first"), printedBy("second")]).toEqual(["first { text: 'kept' }\n", "second TypeError\n"]);
  expect(endpoint.results()[1]).toContain("(line 10 in second)");
});

test("a runaway loop meets the limits of memory and time, and an import is refused at its line", async ({
  api,
  project,
}) => {
  const code = `export function hoard() { const all = []; while (true) all.push(new Array(1e6).fill(1)); }
export function spin() { for (;;); }`;
  expect((await api.call(project(code), "hoard", {})).error).toContain("512 MB");
  expect((await api.call(project(code, { tool_timeout_seconds: 0.5 }), "spin", {})).error).toContain("timed out");
  const { diagnostics } = await api.describe(project('\nimport fs from "node:fs";'));
  expect(diagnostics).toMatchObject([{ severity: "error", line: 2, message: expect.stringContaining("node:fs") }]);
});
