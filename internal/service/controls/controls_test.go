package controls

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const toolNames = "tools.#.function.name"

func TestHooksGetRealValuesInOrderAndShareTheSession(t *testing.T) {
	b := newBench(t)
	b.script(calls(`price {"item":"TEA"}`, `price {"item":"secret"}`))
	events := b.ask("run", `"agent": {"tool_hooks": ["passOn"]}`)
	b.same(b.results().Get("0"), `{"item":"tea","price":50}`)
	b.mentions(b.results().Get("1"), "not for sale")
	b.same(printed(events), "around price\ntool sees open\n")
	b.same(events.Get(`#(type=="ToolCallStarted")#.arguments`), `[{"item":"tea"}]`)
	b.same(events.Get("#.changes"), `[{"set":{"audit":"closed on tea","priced":"tea"}}]`)
}

func TestAToolAsksForARetryOrStopsTheRunThroughAHook(t *testing.T) {
	b := newBench(t)
	b.script(calls(`guess {"n":1}`), calls(`guess {"n":7}`))
	events := b.ask("run", `"agent": {"tool_hooks": ["passOn"]}`)
	b.same(b.results(), `["Try again: go higher"]`)
	b.same(fmt.Sprint(last(events).Get("content"), len(b.requests)), "Found it. 2")
}

func TestParallelCallsLoseNoChangeAndTheSessionCarriesOn(t *testing.T) {
	b := newBench(t)
	b.script(calls(`note {"text":"red"}`, `note {"text":"blue"}`), says("Noted."), calls("get_chat_history {}"))
	const keys = `"agent": {"instructions": "Notes: {notes}", "read_chat_history": true, "num_history_runs": 0}`
	events := b.ask("run", keys+`, "prompt": "And?"`, `"options": {"history": `+b.ask("run", keys).Raw+`}`)
	b.same(events.Get("0.[session_state.notes,memories]"), `[["red","blue"],["red","blue"]]`)
	b.mentions(b.requests[2].Get("messages.0.content"), `Notes: ["red","blue"]`)
	b.same(b.requests[2].Get("messages.[#,1.content]"), `[2,"And?"]`)
	b.mentions(b.results(), "Noted.")
}

func TestContextAndMediaAreInjectedAndHidden(t *testing.T) {
	b := newBench(t)
	b.script(calls("look {}"))
	const keys = `"agent": {"dependencies": {"db": 1}, "metadata": {"tag": "x"}}, "user_id": "u1", "session_id": "s1"`
	b.ask("run", keys, `"options": {"memories": ["likes tea"], "media": [
		{"kind": "image", "name": "a.png", "mime_type": "image/png", "data": "cGl4ZWxz"}, {"kind": "video", "name": "b.mp4", "data": "ZnJhbWVz"}]}`)
	b.same(b.results().Get("0"), "u1 s1 map[db:1] map[tag:x] test-model [likes tea] <nil> pixels b.mp4\n")
	b.same(last(b.requests[0].Get("messages")).Get("content.[#,0.text,1.image_url.url]"), `[2,"Go.","data:image/png;base64,cGl4ZWxz"]`)
	b.same(b.ask("describe", keys).Get(`details.#(name=="look").[parameters.properties,hidden.#]`), `[{},5]`)
}

func TestADynamicSchemaFollowsTheStateAndIsEnforced(t *testing.T) {
	b := newBench(t)
	b.script(calls(`note {"text":"attic"}`), calls(`book {"room":"cellar"}`, `book {"room":"attic"}`))
	b.ask("run", `"agent": {"include_tools": ["note", "book"]}`)
	const room = "tools.1.function.parameters.properties.room"
	b.same(b.requests[0].Get(room), `{"type":"string"}`)
	b.same(b.requests[1].Get(room), `{"enum":["attic"]}`)
	b.mentions(b.results().Get("1"), "Error: invalid arguments")
	b.same(b.results().Get("2"), "booked attic")
}

func TestAToolkitsMethodsShareStateAndOptions(t *testing.T) {
	b := newBench(t)
	b.script(calls(`put {"item":"tea"}`), calls(`put {"item":"jam"}`, "check_out {}"))
	b.approve(`"agent": {}`, b.ask("run", `"agent": {}`))
	b.same(b.results(), `["1","2","tea+jam"]`)
	b.same(b.requests[0].Get("messages.0.content"), "Fill the cart first.")
}

func TestTheProjectsOptionsOverrideTheSourcesKeyByKey(t *testing.T) {
	b := newBench(t)
	b.script(calls(`quote {"item":"TEA"}`, `put {"item":"fig"}`), calls("check_out {}"))
	events := b.ask("run", `"agent": {"tool_options": {"check_out": {"requires_confirmation": false, "show_result": true},
		"price": {"name": "quote", "description": "Quotes.", "strict": true, "tool_hooks": [], "post_hook": ""}}}`)
	b.same(b.requests[0].Get("tools.0.function.[name,description,strict]"), `["quote","Quotes.",true]`)
	b.same(b.results().Get("0"), `{"item":"tea","price":21}`)
	b.same(last(events).Get("content"), "fig\n\nDone.")
}

func TestAToolsFactoryIsCachedByItsKeyUnlessToldNotToBe(t *testing.T) {
	b := newBench(t)
	const byRole = `, "callable_tools_cache_key": "byRole"`
	for _, c := range []struct{ agent, user, role, firstToolAndRan string }{
		{"", "u1", "maths", "add true"},
		{"", "u1", "games", "add false"},
		{"", "u2", "games", "guess true"},
		{`, "cache_callables": false`, "u1", "games", "guess true"},
		{byRole, "u1", "games", "guess true"},
		{byRole, "u3", "games", "guess false"},
	} {
		b.script()
		events := b.ask("run", fmt.Sprintf(`"agent": {"tools_factory": "pick"%s}, "user_id": %q, "session_state": {"role": %q}`, c.agent, c.user, c.role))
		b.same(fmt.Sprint(b.requests[0].Get("tools.0.function.name"), printed(events) != ""), c.firstToolAndRan)
	}
}

func TestKnowledgeSearchesTheWorkspaceOrThePartThatAFactoryChooses(t *testing.T) {
	b := newBench(t)
	b.files = map[string]string{
		"north/birds.txt": "Herons nest by the lighthouse.\n\n灯塔旁边有十七只苍鹭。",
		"south/birds.txt": "Flamingos wade near the lighthouse.",
	}
	search := func(query, keys string) string {
		b.script(calls(`search_knowledge_base {"query":"` + query + `"}`))
		b.ask("run", keys)
		return b.results().Get("0").Str
	}
	b.mentions(search("苍鹭", `"agent": {"knowledge": "."}`), "十七只")
	southern := search("lighthouse", `"agent": {"knowledge_factory": "shelf"}, "user_id": "south"`)
	b.same(fmt.Sprint(strings.Contains(southern, "Flamingos"), strings.Contains(southern, "Herons")), "true false")
	missing := search("lighthouse", `"agent": {"knowledge": "west"}`)
	b.mentions(missing, "Error: ")
	b.mentions(missing, "west")
	search("pink", `"agent": {"knowledge": "."}, "model": {"embedding_model": "embedder"}`)
	b.mentions(b.results().Get("0.@fromstr.passages.0.text"), "Flamingos")
}

func TestAMembersPausePassesThroughTheLeadersHook(t *testing.T) {
	b := newBench(t)
	b.script(calls(`delegate_task_to_member {"member_id":"shop-keeper","task":"Pay."}`), calls("check_out {}"), says("Paid."))
	const keys = `"agent": {"members": [{"name": "Shop Keeper", "role": "Sells", "tools": ["cart"]}], "tool_hooks": ["passOn"]}`
	paused := b.ask("run", keys)
	leader := paused.Get("0.run_id").Raw
	b.same(last(paused).Get("[type,run_id,pending.#.name]"), `["RunPaused",`+leader+`,["check_out"]]`)
	b.same(strings.Contains(b.requests[0].Get(toolNames).Raw, "put"), "false")
	b.same(b.requests[1].Get(toolNames), `["put","check_out"]`)

	rest := b.approve(keys, paused)
	b.same(rest.Get(`#(type=="ToolCallStarted").[name,parent_run_id]`), `["check_out",`+leader+`]`)
	b.same(fmt.Sprint(b.results(), last(rest).Get("content")), `["Paid."] Done.`)
}

// crew returns the keys of the project that the sample agents.yaml makes, with a line before it.
func (b *bench) crew(line string) string {
	sample, err := os.ReadFile("../../convert/agentsyaml/testdata/crew.yaml")
	if err != nil {
		b.t.Fatal(err)
	}
	b.files = map[string]string{"agents.yaml": line + "\n" + string(sample)}
	return strings.Trim(b.ask("readAgents", `"agent": {}`, `"path": "agents.yaml"`).Get("{agent,prompt}").Raw, "{}")
}

func TestACrewsTasksRunInOrderThroughAPause(t *testing.T) {
	b := newBench(t)
	keys := strings.Replace(b.crew(""), `"tools":`, `"tool_options": {"add": {"requires_confirmation": true}}, "tools":`, 1)
	b.script(calls(`add {"a":8,"b":9}`), says("Seventeen."), says("There are seventeen."))
	b.same(last(b.approve(keys, b.ask("run", keys))).Get("content"), "There are seventeen.")
	b.mentions(b.requests[0].Get("messages.0.content"), "since {year}")
	b.mentions(b.requests[0].Get("messages.0.content"), "Counter of herons")
	b.same(b.requests[2].Get("messages.1.content"), "Report on herons.\n\nResult of task count:\nSeventeen.")
}

func TestAHierarchicalCrewIsLedByTheModel(t *testing.T) {
	b := newBench(t)
	b.script(calls(`delegate_task_to_member {"member_id":"counter","task":"Count."}`), says("Seventeen."))
	b.ask("run", b.crew("process: hierarchical"))
	b.mentions(b.requests[0].Get("messages.0.content"), "For writer: Report on herons.")
	b.mentions(b.requests[1].Get("messages.0.content"), "Counter of herons")
	b.same(b.results(), `["Seventeen."]`)
}
