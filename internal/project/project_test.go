package project

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"loupe/internal/diag"
)

// The sample is frozen: every later release must open it whole.
func TestVersion1OpensWhole(t *testing.T) {
	data, _ := os.ReadFile("testdata/version1.json")
	p, diagnostics := Parse(data)
	again, _ := json.Marshal(p)
	var before, after any
	if json.Unmarshal(data, &before) != nil || json.Unmarshal(again, &after) != nil || diagnostics != nil || !reflect.DeepEqual(before, after) {
		t.Errorf("%v; it came back as %s", diagnostics, again)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ project, want string }{
		{`[]`, "error: A project must be a JSON object."},
		{`{}`, `error: The project needs "version": 1.`},
		{`{"version": 2, "agent": 7}`, "error: The project has version 2, which is newer"},
		{`{"version": 1, "api_key": "x"}`, "warning: api_key is not a setting"},
		{`{"version": 1, "agent": {"members": [{"rôle": ""}]}}`, "error: agent.members[0].rôle is not a setting"},
		{`{"version": 1, "agent": {"tool_options": {"a": {"confirm": true}}}}`, "error: agent.tool_options.a.confirm is not"},
		{`{"version": 1, "agent": {"tool_options": {"a": {"strict": "yes"}}}}`, "error: agent.tool_options.a.strict must be true or false, not string."},
		{`{"version": 1, "agent": {"max_turns": -1}}`, "error: agent.max_turns cannot be negative."},
		{`{"version": 1, "agent": {"tools": [7]}}`, "error: agent.tools must be"},
		{`{"version": 1, "source": {"code": "` + strings.Repeat("a", maxSourceBytes+1) + `"}}`, "error: The source is larger than the limit of 1 MB."},
	} {
		_, diagnostics := Parse([]byte(c.project))
		if len(diagnostics) != 1 || !strings.HasPrefix(string(diagnostics[0].Severity)+": "+diagnostics[0].Message, c.want) {
			t.Errorf("%.80s gives %v, want %s", c.project, diagnostics, c.want)
		}
	}
}

func TestTheProjectOverridesTheSourceKeyByKey(t *testing.T) {
	p, _ := Parse([]byte(`{"version": 1, "agent": {"markdown": false, "instructions": "Mine.", "tools": ["a"],
		"tool_choice": {"type": "function", "function": {"name": "a"}}}}`))
	var diagnostics diag.List
	got := p.AgentOver(map[string]json.RawMessage{"markdown": []byte("true"), "max_turns": []byte("3")}, &diagnostics)
	want := Agent{Instructions: Strings{"Mine."}, Tools: []ToolRef{{Toolkit: "a"}}, ToolChoice: "a", MaxTurns: 3}
	if diagnostics != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, diagnostics)
	}
}
