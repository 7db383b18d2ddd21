package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/internal/host"
	"loupe/internal/jsonutil"
)

const (
	invoiceClass = `from pydantic import BaseModel, field_validator
class Invoice(BaseModel):
    total: int

    @field_validator("total")
    @classmethod
    def is_lucky(cls, total):
        assert total != 13, "unlucky"
        return total
`
	manyTotal, fiveTotal = `{"total":"many"}`, `{"total":5}`
	sentSchema           = "response_format.json_schema.schema"
	lastMessage          = "messages.@reverse.0.content"
)

func TestAScriptGetsTheObjectThatItsFrameworkWouldGive(t *testing.T) {
	for name, code := range map[string]string{
		"agno":          "from agno.agent import Agent\nanswer = Agent(output_schema=Invoice).run('Sum.').content",
		"agno stream":   "from agno.agent import Agent\n[answer] = [e.content for e in Agent().run('Sum.', output_schema=Invoice, stream=True)]",
		"openai_agents": "from agents import Agent, Runner\nanswer = Runner.run_sync(Agent('A', output_type=Invoice), 'Sum.').final_output",
		"pydantic_ai":   "from pydantic_ai import Agent\nanswer = Agent('openai:any', output_type=Invoice).run_sync('Sum.').output",
		"langchain": "from langchain.agents import create_agent\n" +
			"answer = create_agent('openai:any', response_format=Invoice).invoke({'messages': [('user', 'Sum.')]})['structured_response']",
		"openai": "import openai\nanswer = openai.OpenAI().responses.parse(model='any', input='Sum.', text_format=Invoice).output_parsed",
	} {
		t.Run(name, func(t *testing.T) {
			h, code := newPythonHost(t, manyTotal, fiveTotal), invoiceClass+code+"\nprint(repr(answer))"
			_, events := h.ask("run", code, "", "")
			if want(t, events, ending, "RunCompleted", "@reverse.0.content", fiveTotal); printedIn(events) != "Invoice(total=5)\n" {
				t.Fatalf("printed %q", printedIn(events))
			}
			want(t, h.requests[1], sentSchema+".required", `["total"]`, `messages.#(content%"*total: got string*").role`, "user", "tools", "")
			described, _ := h.ask("describe", code, "", "")
			want(t, described, "outputs.0.schema_json", h.requests[0].Get(sentSchema).Raw, `diagnostics.#(severity!="hint")#`, "[]")
		})
	}
}

func TestATypesOwnValidatorSendsAnAnswerBack(t *testing.T) {
	h := newPythonHost(t, `{"total":13}`, fiveTotal)
	_, events := h.ask("run", invoiceClass, `,"prompt":"Sum.","agent":{"output_schema":"Invoice"}`, "")
	want(t, events, "@reverse.0.content", fiveTotal)
	if told := h.requests[1].Get(lastMessage).Str; !strings.Contains(told, "unlucky") {
		t.Errorf("the model is told %q", told)
	}
}

func TestOutputSchemaInEachOfItsForms(t *testing.T) {
	const (
		code = "// Invoice is a bill.\ntype Invoice struct {\nTotal int `json:\"total\"` // In cents.\n}\ntype Lines []Invoice\ntype Bad struct {\nC chan int\n}\n"
		own  = `{"type":"object","properties":{"n":{"const":9007199254740993}}}`
	)
	for _, c := range []struct{ more, setting, path, value string }{
		{"", `"Invoice"`, "outputs.0.schema_json",
			`{"type":"object","title":"Invoice","description":"Invoice is a bill.","properties":{"total":{"type":"integer","description":"In cents."}},"required":["total"]}`},
		{"", `"Lines"`, "outputs.0.wrapped", "true"},
		{"", own, "outputs.0.schema_json", own},
		{"", `{"type":"json_schema","json_schema":{"name":"n","schema":` + own + `}}`, "outputs.0.schema_json", own},
		{"//loupe:agent output_schema=Invoice\n", `null`, "outputs", ""},
		{"//loupe:agent output_schema=Invoice\n", "", "outputs.#", "1"},
		{"", `"Invoce"`, "diagnostics.0.fix.to", "Invoice"},
		{"", `"Bad"`, "diagnostics.0.line", "7"},
		{"", `{"type":"whole"}`, "diagnostics.0.severity", "error"},
		{"", `5`, "diagnostics.0.severity", "error"},
	} {
		agent := `"agent":{"output_schema":` + c.setting + "}"
		if c.setting == "" {
			agent = `"agent":{}`
		}
		want(t, describeGo(t, "describe", code+c.more, agent), c.path, c.value)
	}
}

// describeGo makes a request that needs no runner. Keys are further members of the project.
func describeGo(t *testing.T, method, code, keys string) gjson.Result {
	t.Helper()
	request := fmt.Appendf(nil, `{"project":{"version":1,"source":{"language":"go","code":%s},%s}}`, jsonutil.Must(code), keys)
	return gjson.GetBytes(New(Engine(), Workbench()).Handle(host.With(t.Context(), &pythonHost{t: t}), method, request, nil), "result")
}
