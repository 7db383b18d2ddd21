import { deciding, endsOf, expect, py, test, textOf } from "./support/python";
import { calls, hangsAfter, raw, says } from "./support/servers";

const HEAD = py`import asyncio, httpx, os
from agno.agent import Agent, RunEvent
from agno.team import Team
from agno.tools import Toolkit, tool
from agno.exceptions import RetryAgentRun, StopAgentRun

@tool(requires_confirmation=True)
def wipe(disk: str): return f"wiped {disk}"
`;

/** Drops the engine and its runners, as a reload does. */
const reload = (api) => api.page.evaluate(async () => (await window.loupe).close());

test("later run calls nest in the first, and share its session", async ({ api, endpoint, script }) => {
  endpoint.script(calls(["count"]), says("One."), calls(["count"]), says("Two."), says("Three."));
  const project = script(py`${HEAD}
from agno.db.sqlite import SqliteDb
def count(run_context):
    run_context.session_state["n"] += run_context.dependencies["step"].real
    return run_context.session_state.get("current_user_id", "") + run_context.messages[0].content
agent = Agent(tools=[count], db=SqliteDb(db_file="a.db"), session_state={"n": 0}, dependencies={"step": 2},
              add_history_to_context=True, instructions="n is {n}")
async def main():
    async for event in agent.arun("Second", stream=True):
        print(event.event == RunEvent.run_content, event.content)
    print(agent.get_session_state())
    raise SystemExit(0)
if __name__ == "__main__":
    print("before")
    first = agent.run("First", user_id="gao")
    print(first.content, first.tools[0].result, first.metrics.input_tokens)
    asyncio.run(main())`);
  const events = await api.run(project);
  expect(events[0]).toMatchObject({ type: "RunStarted", prompt: "First" });
  expect(endsOf(events)).toEqual([events.at(-1)]);
  expect(events.at(-1)).toMatchObject({ type: "RunCompleted", content: "One.", usage: { input: 80, output: 20 } });
  expect(textOf(events, "Output")).toBe("before\nOne. gaoFirst 40\nTrue Two.\n{'n': 4}\n");
  const later = events.findLast((event) => event.type === "RunStarted");
  expect([later.parent_run_id, later.parent_call_id]).toEqual([events[0].run_id, undefined]);
  expect(endpoint.requests[2].messages.map((message) => message.content)).toEqual(
    expect.arrayContaining(["n is 2", "First", "One.", "Second"]),
  );
  expect((await api.request(events)).body).toBe(endpoint.requests[3].body);

  await api.run({ ...project, prompt: "Again" }, { history: events });
  expect(endpoint.requests[4].messages.slice(-2).map((message) => message.content)).toEqual(["One.", "Again"]);
});

test("values and exceptions pass through the engine's hooks as they are", async ({ api, endpoint, script }) => {
  endpoint.script(calls(["pay", '{"sums":[12345678901234567.89,"0.10"]}'], ["again"]), calls(["stop"]));
  const events = await api.run(
    script(py`${HEAD}
from decimal import Decimal
async def outer(func, args): return await func(**args)
def inner(func, args): return repr(func(**args))
@tool(pre_hook=lambda fc: None, tool_hooks=[inner])
def pay(sums: list[Decimal]): return tuple(sums)
def again(): raise RetryAgentRun("Add more.")
def stop(): raise StopAgentRun("Enough.")
Agent(tools=[pay, again, stop], tool_hooks=[outer]).print_response("Go")`),
  );
  expect(endpoint.results()).toEqual(["(Decimal('12345678901234567.89'), Decimal('0.10'))", "Try again: Add more."]);
  expect(events.at(-1).content).toBe("Enough.");
});

test("a factory makes tools, and a tool can run a team", async ({ api, endpoint, script }) => {
  const delegates = calls(["delegate_task_to_member", { member_id: "clerk", task: "Who?" }]);
  endpoint.script(calls(["consult"]), delegates, calls(["who"]), says("Clerk."), says("Team."));
  const events = await api.run(
    script(py`${HEAD}
def who(agent, team): return f"{agent.name} of {team.name} on {agent.model.id}"
office = Team(name="Office", members=[Agent(name="Clerk", tools=[who])])
def choose(session_state):
    def consult(): return session_state["role"] + office.run("Ask").content
    return [consult]
Agent(tools=choose).print_response("Go", session_state={"role": "The "})`),
  );
  expect(endpoint.requests[3].messages.at(-1).content).toBe("Clerk of Office on test-model");
  expect(endpoint.results()).toEqual(["The Team."]);
  expect(endsOf(events)).toMatchObject([{ type: "RunCompleted", content: "Done." }]);
});

for (const [where, between] of [
  ["the same page", () => {}],
  ["a fresh page", reload],
]) {
  test(`a script's pauses and questions resume in ${where}`, async ({ api, endpoint, script }) => {
    endpoint.script(calls(["wipe", { disk: "a" }]), says("One."), calls(["wipe", { disk: "b" }]), says("Two."));
    endpoint.routes["/ticket"] = raw(200, "T1");
    const project = script(py`${HEAD}
from rich.prompt import Prompt
ticket = httpx.post("${endpoint.origin}/ticket").text
print("ticket", ticket, file=open("log.txt", "a", buffering=1))
agent = Agent(tools=[wipe])
run = agent.run("First")
print("paused:", run.is_paused)
for requirement in run.active_requirements:
    if Prompt.ask("[bold]Sure?[/]", choices=["y", "n"]) == "y":
        requirement.confirm()
print(agent.continue_run(run_id=run.run_id, requirements=run.requirements).tools[0].result)
print(agent.start("Second"), ticket, open("log.txt").read())`);
    const options = { allowOrigins: [endpoint.origin] };
    const asked = await api.run(project, options);
    expect(asked.at(-1).pending).toMatchObject([{ kind: "stdin", arguments: { prompt: "Sure? [y/n]: " } }]);

    options.files = { "log.txt": (await api.changedFiles())["log.txt"] };
    await between(api);
    const second = await api.resume(project, asked, deciding(asked, { result: "y" }), options);
    expect(second.at(-1).pending).toMatchObject([{ kind: "confirmation", arguments: { disk: "b" } }]);

    await between(api);
    const last = await api.resume(project, [...asked, ...second], deciding(second, { approve: false }), options);
    for (const events of [asked, second, last]) expect(endsOf(events)).toEqual([events.at(-1)]);
    expect([second[0].type, last[0].type]).toEqual(["RunContinued", "RunContinued"]);
    expect(last.at(-1)).toMatchObject({ type: "RunCompleted", content: "One.", usage: { input: 80 } });
    expect(textOf([...asked, ...second, ...last], "Output")).toBe(
      "paused: True\nSure? [y/n]: y\nwiped a\nTwo. T1 ticket T1\n\n",
    );
    expect(endpoint.results()).toEqual([expect.stringContaining("rejected")]);
    expect([endpoint.requests.length, endpoint.otherRequests.length]).toEqual([4, 1]);
    expect(textOf(last, "Notice").includes("replayed")).toBe(between === reload);
  });

  test(`input() before any run and inside a tool resumes in ${where}`, async ({ api, endpoint, script }) => {
    endpoint.script(calls(["ask"]));
    const project = script(py`${HEAD}
def ask(): return input("Colour? ")
Agent(tools=[ask]).print_response(input("Prompt? "))`);
    let events = await api.run(project);
    for (const result of ["Hello", "teal"]) {
      await between(api);
      events = [...events, ...(await api.resume(project, events, deciding(events, { result })))];
    }
    if (events.at(-1).pending?.[0].kind === "interrupted") {
      // The tool must run again to reach its question, which a person has to allow.
      events = [...events, ...(await api.resume(project, events, deciding(events, { approve: true })))];
    }
    expect(events.at(-1)).toMatchObject({ type: "RunCompleted", content: "Done.", run_id: events[0].run_id });
    expect(endpoint.requests.map(({ messages }) => messages.at(-1).content)).toEqual(["Hello", "teal"]);
  });
}

test("a script gives user input and external results, and the page gets what it leaves", async ({
  api,
  endpoint,
  script,
}) => {
  endpoint.script(calls(["mail", { text: "hi" }], ["shell"], ["wipe", { disk: "a" }]));
  const project = script(py`${HEAD}
@tool(requires_user_input=True, user_input_fields=["to"])
def mail(text: str, to: int): return [text, to]
@tool(external_execution=True)
def shell(): ...
agent = Agent(tools=[mail, shell, wipe])
for event in agent.run("Go", stream=True):
    for requirement in event.active_requirements:
        if requirement.needs_user_input:
            requirement.user_input_schema[1].value = "7"
        if requirement.needs_external_execution:
            requirement.set_external_execution_result("ran")
agent.continue_run(event)`);
  const paused = await api.run(project);
  expect(endsOf(paused)).toMatchObject([{ pending: [{ name: "wipe" }] }]);
  const rest = await api.resume(project, paused, deciding(paused, { approve: true }));
  expect(rest.at(-1).type).toBe("RunCompleted");
  expect(endpoint.results()).toEqual(['["hi",7]', "ran", "wiped a"]);
});

test("a failure of the script, the model or a cancellation ends the run once", async ({ api, endpoint, script }) => {
  const project = script(`${HEAD}Agent().run("Go")\nprint("after")\n{}["k"]`);
  endpoint.script();
  expect(endsOf(await api.run(project))).toMatchObject([{ type: "RunError", message: "line 11: KeyError: 'k'" }]);

  endpoint.script(raw(401, '{"error":{"message":"bad key"}}'));
  const refused = await api.run(project);
  expect(endsOf(refused)).toMatchObject([{ type: "RunError", status: 401, model_failed: true }]);
  expect(textOf(refused, "Output")).toBe("");

  endpoint.script(hangsAfter());
  expect(endsOf(await api.run(project, { abortAfter: "ModelRequestStarted" }))).toMatchObject([
    { type: "RunCancelled" },
  ]);
  expect(await api.run(script("def f(:"))).toMatchObject([{ type: "RunError", run_id: expect.stringMatching(/./) }]);
});

test("open() and os work on the workspace", async ({ api, endpoint, script }) => {
  endpoint.script(calls(["move"]));
  const code = py`import os, pathlib
def move():
    os.makedirs("out")
    pathlib.Path("out/b.txt").write_text(open("in/a.txt").read().upper())
    os.remove("in/a.txt")
    return sorted(os.listdir("."))`;
  await api.run(script(code, {}, { prompt: "Go." }), { files: { "in/a.txt": "text" } });
  expect(endpoint.results()).toEqual(['["in","out"]']);
  expect(await api.changedFiles()).toMatchObject({ "in/a.txt": null, "out/b.txt": "TEXT" });
});

test("a write past the limit fails where it is made, and costs no file", async ({ api, endpoint, script }) => {
  const ways = {
    write: "open('out', 'wb').write(BIG)",
    rewrite: "with open('b', 'wb') as f: f.writelines([bytes(1 << 20)] * 51)",
    seek: "os.pwrite(os.open('out', os.O_CREAT | os.O_WRONLY), b'x', len(BIG))",
    truncate: "os.truncate('b', len(BIG))",
    move: "open('/tmp/big', 'wb').write(BIG); os.replace('/tmp/big', 'b')",
    folder: "os.mkdir('/tmp/d'); open('/tmp/d/big', 'wb').write(BIG); os.rename('/tmp/d', 'd')",
  };
  const tools = Object.entries(ways).map(
    ([name, code]) => `def ${name}():\n  try:\n    ${code}\n  finally:\n    os.remove('a')\n`,
  );
  endpoint.script(...[...Object.keys(ways), "look"].map((name) => calls([name])));
  const code = `import os\nBIG = bytes(51 << 20)\n${tools.join("")}def look(): return {f: open(f).read() for f in "ab"}`;
  await api.page.evaluate(() => delete window.changedFiles);
  await api.run(script(code, {}, { prompt: "Go." }), { files: { a: "A", b: "B" } });
  expect(endpoint.results()).toEqual([
    ...Array(5).fill(expect.stringMatching(/File too large.*50 MB \(line .* a is not removed/)),
    expect.stringMatching(/d\/big is not kept.* a is not removed/),
    '{"a":"A","b":"B"}',
  ]);
  expect(await api.changedFiles()).toEqual({});
});
