// Each control as typed-in Go and the project file reach it. Their semantics are tested in core/.
import { expect, test, textOf } from "./support/fixtures";
import { calls, raw, says } from "./support/servers";

const names = (request) => (request.tools ?? []).map((tool) => tool.function.name);

const SOURCE = `package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"loupe/core/schema"
	"loupe/core/tool"
)

type Quote struct {
	Item  string \`json:"item"\`
	Price int    \`json:"price"\`
}

//loupe:tool pre_hook=tidy tool_hooks=audit,double post_hook=round
func Price(item string, run *tool.RunContext) Quote {
	fmt.Println("tool sees", run.SessionState["audit"])
	run.SessionState["priced"] = item
	return Quote{item, 21}
}

func tidy(call *tool.Call) error {
	item := call.Arguments["item"].(string)
	if item == "secret" {
		return errors.New("not for sale")
	}
	call.Arguments["item"] = strings.ToLower(item)
	return nil
}

func audit(ctx context.Context, call *tool.Call, next tool.Next) (any, error) {
	state := call.RunContext().SessionState
	state["audit"] = "open"
	result, err := next(call.Arguments)
	state["audit"] = fmt.Sprint("closed on ", state["priced"])
	return result, err
}

func double(call *tool.Call, next tool.Next) (any, error) {
	result, err := next(call.Arguments)
	quote := result.(Quote)
	quote.Price *= 2
	return quote, err
}

func round(call *tool.Call) {
	quote := call.Result.(Quote)
	quote.Price += 8
	call.Result = quote
}

func passOn(call *tool.Call, next tool.Next) (any, error) {
	fmt.Println("around", call.Name)
	return next(call.Arguments)
}

func Guess(n int) (string, error) {
	if n < 5 {
		return "", tool.Retry("go higher")
	}
	return "", tool.Stop("Found it.")
}

func Note(text string, run *tool.RunContext, agent *tool.Agent) {
	notes, _ := run.SessionState["notes"].([]any)
	run.SessionState["notes"] = append(notes, text)
	agent.Memories = append(agent.Memories, text)
}

func Look(run *tool.RunContext, agent *tool.Agent, team *tool.Team, images tool.Images, videos tool.Videos) string {
	return fmt.Sprintln(run.UserID, run.SessionID, run.Dependencies, run.Metadata, agent.ModelID, agent.Memories, team, string(images[0].Data), videos[0].Name)
}

//loupe:tool dynamic_schema=rooms
func Book(room string) string { return "booked " + room }

func rooms(run *tool.RunContext, base schema.Function) (schema.Function, error) {
	free, err := json.Marshal(run.SessionState["notes"])
	if string(free) != "null" {
		base.Parameters = fmt.Appendf(nil, \`{"type":"object","properties":{"room":{"enum":%s}}}\`, free)
	}
	return base, err
}

type Cart struct{ items []string }

//loupe:toolkit requires_confirmation_tools=check_out instructions="Fill the cart first." add_instructions
var cart = &Cart{}

// Put adds an item.
func (c *Cart) Put(item string) int { c.items = append(c.items, item); return len(c.items) }
func (c *Cart) CheckOut() string    { return strings.Join(c.items, "+") }

var made int

func pick(run *tool.RunContext) []string {
	made++
	fmt.Println("factory ran", made)
	if run.SessionState["role"] == "maths" {
		return []string{"CalculatorTools"}
	}
	return []string{"guess", "cart"}
}

func byRole(run *tool.RunContext) string { return fmt.Sprint(run.SessionState["role"]) }
func shelf(run *tool.RunContext) string  { return run.UserID }
`;

test("hooks get real values, in order, and share the session with the tool", async ({ api, endpoint }) => {
  endpoint.script(calls(["price", { item: "TEA" }], ["price", { item: "secret" }]));
  const events = await api.run(api.project(SOURCE, { tool_hooks: ["passOn"] }));
  expect(endpoint.results()).toEqual(['{"item":"tea","price":50}', expect.stringContaining("not for sale")]);
  expect(textOf(events, "Output")).toBe("around price\ntool sees open\n");
  expect(events.filter((event) => event.type === "ToolCallStarted")).toMatchObject([{ arguments: { item: "tea" } }]);
  expect(events.find((event) => event.changes).changes).toEqual({ set: { audit: "closed on tea", priced: "tea" } });
});

test("a tool asks for a retry or stops the run, through a hook too", async ({ api, endpoint }) => {
  endpoint.script(calls(["guess", { n: 1 }]), calls(["guess", { n: 7 }]));
  const events = await api.run(api.project(SOURCE, { tool_hooks: ["passOn"] }));
  expect(endpoint.results()).toEqual(["Try again: go higher"]);
  expect([events.at(-1).content, endpoint.requests.length]).toEqual(["Found it.", 2]);
});

test("parallel calls lose no change, and state, memories and history carry on", async ({ api, endpoint }) => {
  endpoint.script(
    calls(["note", { text: "red" }], ["note", { text: "blue" }]),
    says("Noted."),
    calls(["get_chat_history"]),
  );
  const project = api.project(SOURCE, { instructions: "Notes: {notes}", read_chat_history: true, num_history_runs: 0 });
  const history = await api.run(project);
  const [start] = await api.run({ ...project, prompt: "And?" }, { history });
  expect(start).toMatchObject({ session_state: { notes: ["red", "blue"] }, memories: ["red", "blue"] });
  expect(endpoint.requests[2].messages).toEqual([
    { role: "system", content: expect.stringContaining('Notes: ["red","blue"]') },
    { role: "user", content: "And?" },
  ]);
  expect(endpoint.results()[0]).toContain("Noted.");
});

test("context and media are injected and hidden, and media reach the model", async ({ api, endpoint }) => {
  endpoint.script(calls(["look"]));
  const project = api.project(
    SOURCE,
    { dependencies: { db: 1 }, metadata: { tag: "x" } },
    { user_id: "u1", session_id: "s1" },
  );
  const media = [
    { kind: "image", name: "a.png", mime_type: "image/png", data: btoa("pixels") },
    { kind: "video", name: "b.mp4", data: btoa("frames") },
  ];
  await api.run(project, { media, memories: ["likes tea"] });
  expect(endpoint.results()).toEqual(["u1 s1 map[db:1] map[tag:x] test-model [likes tea] <nil> pixels b.mp4\n"]);
  expect(endpoint.requests[0].messages.at(-1).content).toEqual([
    { type: "text", text: "Go." },
    { type: "image_url", image_url: { url: `data:image/png;base64,${btoa("pixels")}` } },
  ]);
  const look = (await api.describe(project)).details.find(({ name }) => name === "look");
  expect([look.parameters.properties, look.hidden.length]).toEqual([{}, 5]);
});

test("a dynamic schema follows the state, and is enforced", async ({ api, endpoint }) => {
  endpoint.script(calls(["note", { text: "attic" }]), calls(["book", { room: "cellar" }], ["book", { room: "attic" }]));
  await api.run(api.project(SOURCE, { include_tools: ["note", "book"] }));
  const room = (turn) => endpoint.requests[turn].tools[1].function.parameters.properties.room;
  expect([room(0), room(1)]).toEqual([{ type: "string" }, { enum: ["attic"] }]);
  expect(endpoint.results().slice(1)).toEqual([expect.stringContaining("attic"), "booked attic"]);
  expect(endpoint.results()[1]).toMatch(/^Error/);
});

test("a toolkit's methods share state and options", async ({ api, endpoint }) => {
  endpoint.script(calls(["put", { item: "tea" }], ["put", { item: "jam" }], ["check_out"]));
  const project = api.project(SOURCE);
  const paused = await api.run(project);
  await api.resume(project, paused, { [paused.at(-1).pending[0].call_id]: { approve: true } });
  expect(endpoint.results()).toEqual(["1", "2", "tea+jam"]);
  expect(endpoint.requests[0].messages[0].content).toBe("Fill the cart first.");
});

test("the project's options override the source's, key by key", async ({ api, endpoint }) => {
  const tool_options = {
    check_out: { requires_confirmation: false, show_result: true },
    price: { name: "quote", description: "Quotes.", strict: true, tool_hooks: [], post_hook: "" },
  };
  endpoint.script(calls(["quote", { item: "TEA" }], ["put", { item: "fig" }], ["check_out"]));
  const events = await api.run(api.project(SOURCE, { tool_options }));
  expect(endpoint.requests[0].tools[0].function).toMatchObject({ name: "quote", description: "Quotes.", strict: true });
  expect(endpoint.results()[0]).toBe('{"item":"tea","price":21}');
  expect(events.at(-1).content).toMatch(/fig\n\nDone\.$/);
});

test("a tools factory is cached by its key, unless told not to be", async ({ api, endpoint }) => {
  const offered = async (agent, user_id, role) => {
    endpoint.script();
    const events = await api.run(
      api.project(SOURCE, { tools_factory: "pick", ...agent }, { user_id, session_state: { role } }),
    );
    return [names(endpoint.requests[0])[0], textOf(events, "Output") !== ""];
  };
  expect(await offered({}, "u1", "maths")).toEqual(["add", true]);
  expect(await offered({}, "u1", "games")).toEqual(["add", false]);
  expect(await offered({}, "u2", "games")).toEqual(["guess", true]);
  expect(await offered({ cache_callables: false }, "u1", "games")).toEqual(["guess", true]);
  expect(await offered({ callable_tools_cache_key: "byRole" }, "u1", "games")).toEqual(["guess", true]);
  expect(await offered({ callable_tools_cache_key: "byRole" }, "u3", "games")).toEqual(["guess", false]);
});

const files = {
  "north/birds.txt": "Herons nest by the lighthouse.\n\n灯塔旁边有十七只苍鹭。",
  "south/birds.txt": "Flamingos wade near the lighthouse.",
};

test("knowledge searches the workspace, or the part that a factory chooses", async ({ api, endpoint }) => {
  const search = async (agent, query, rest) => {
    endpoint.script(calls(["search_knowledge_base", { query }]));
    await api.run(api.project(SOURCE, agent, rest), { files });
    return endpoint.results()[0];
  };
  expect(await search({ knowledge: "." }, "苍鹭")).toContain("十七只");
  const southern = await search({ knowledge_factory: "shelf" }, "lighthouse", { user_id: "south" });
  expect([southern.includes("Flamingos"), southern.includes("Herons")]).toEqual([true, false]);
  expect(await search({ knowledge: "west" }, "lighthouse")).toMatch(/^Error: .*west/);

  const vectorOf = (text) => (/flamingo|pink/i.test(text) ? [1, 0] : [0, 1]);
  endpoint.routes["/v1/embeddings"] = (response, body) =>
    raw(200, JSON.stringify({ data: JSON.parse(body).input.map((text) => ({ embedding: vectorOf(text) })) }))(response);
  const embedded = await search({ knowledge: "." }, "pink", {
    model: { ...endpoint.model, embedding_model: "embedder" },
  });
  expect(JSON.parse(embedded).passages[0].text).toContain("Flamingos");
});

test("a member's run nests, and its pause passes through the leader's hook", async ({ api, endpoint }) => {
  const member = { name: "Shop Keeper", role: "Sells", tools: ["cart"] };
  const project = api.project(SOURCE, { members: [member], tool_hooks: ["passOn"] });
  endpoint.script(
    calls(["delegate_task_to_member", { member_id: "shop-keeper", task: "Pay." }]),
    calls(["check_out"]),
    says("Paid."),
  );
  const paused = await api.run(project);
  expect(paused.at(-1)).toMatchObject({
    type: "RunPaused",
    run_id: paused[0].run_id,
    pending: [{ name: "check_out" }],
  });
  expect(names(endpoint.requests[0])).not.toContain("put");
  expect(names(endpoint.requests[1])).toEqual(["put", "check_out"]);

  const rest = await api.resume(project, paused, { [paused.at(-1).pending[0].call_id]: { approve: true } });
  expect(rest.find((event) => event.type === "ToolCallStarted")).toMatchObject({
    name: "check_out",
    parent_run_id: paused[0].run_id,
  });
  expect([endpoint.results(), rest.at(-1).content]).toEqual([["Paid."], "Done."]);
});
