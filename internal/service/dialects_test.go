package service

import "testing"

func TestAScriptsModelIsOfferedWithItsOwnAPI(t *testing.T) {
	for model, api := range map[string]string{`Claude(id="c")`: "anthropic", `"google:g"`: "gemini", `Claude(id="c", provider="groq")`: "chat"} {
		described, _ := newPythonHost(t).ask("describe", "from agno.agent import Agent\nfrom agno.models.anthropic import Claude\nAgent(model="+model+").run('Hi')", "", "")
		want(t, described, "script.model.api", api)
	}
}

func TestCallingAPlainPythonFunctionByHandGivesNoNotice(t *testing.T) {
	called, _ := newPythonHost(t).ask("call", "def twice(n: int):\n    return 2 * n", "", `,"name":"twice","arguments":"{\"n\":2}"`)
	want(t, called, "result", "4", `events.#(type=="Notice")#`, "[]")
}
