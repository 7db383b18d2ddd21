package textcall

import (
	"testing"

	"loupe/core/schema"
)

var offered = []schema.Function{{Name: "add"}, {Name: "read_note"}}

func TestEachFormOfACallIsFound(t *testing.T) {
	const call = `{"name": "read_note", "arguments": {"title": "todo"}}`
	for _, text := range []string{
		call, "[" + call + "]", "`" + call + "`", "I will look.\n```json\n" + call + "\n```",
		`{"type":"function","parameters":{"title":"todo"},"name":"read_note"}`,
		`{"tool_calls":[{"function":{"name":"read_note","arguments":"{}"}}]}`,
		`{'tool': 'read_note', 'args': {}}`,
		"Let me see. <tool_call>\n" + call + "\n</tool_call>",
		`<tool_call>{"name": "read_note"`,
		"<tool_call>\n<function=read_note>\n<parameter=title>todo</parameter>",
		"<tool_call>read_note\n<arg_key>title</arg_key>",
		`<function=read_note>{"title":"todo"}</function>`,
		`<|python_tag|>read_note.call(title="todo")`,
		`[TOOL_CALLS]read_note[ARGS]{"title":"todo"}`, `read_note[ARGS]{"title":"todo"}`,
		"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read_note\n```json\n{}\n```",
		`<｜DSML｜invoke name="read_note">`,
		`<|tool_call_begin|>functions.read_note:0<|tool_call_argument_begin|>{}`,
		`<|channel|>commentary to=functions.read_note <|constrain|>json<|message|>{}`,
		`<start_function_call>call:read_note{title:<escape>todo<escape>}`,
		`<minimax:tool_call><invoke name="read_note">`,
		`<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "read_note"}]`,
		"```tool_code\nprint(default_api.read_note(title='todo'))\n```",
		`[read_note(title="todo")]`, `read_note()`,
		"<read_note>\n<title>todo</title>\n</read_note>", `<read_note title="todo"/>`,
		"Thought: look.\nAction: read_note\nAction Input: {\"title\": \"todo\"}",
	} {
		if got := Find(text, offered); got != "read_note" {
			t.Errorf("found %q in %s", got, text)
		}
	}
}

func TestAnAnswerIsNoCall(t *testing.T) {
	for _, text := range []string{
		"I used read_note (twice) to add them.",
		"Call it as `read_note(title=\"todo\")`, or write `<tool_call>read_note`.",
		`{"name": "read_note", "pages": 3}`,
		`{"name": "read_note", "description": "Reads.", "parameters": {}}`,
		`<tool_call>{"name": "send_mail", "arguments": {}}</tool_call>`,
		"```python\ndef add(a, b):\n    return a + b\n```",
		"add(2, 3) is 5 (five)",
	} {
		if got := Find(text, offered); got != "" {
			t.Errorf("found %q in %s", got, text)
		}
	}
}
