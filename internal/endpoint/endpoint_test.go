package endpoint

import "testing"

func TestEachServiceIsFoundAtItsOwnURL(t *testing.T) {
	for _, service := range Services {
		if got := ServiceAt(service.BaseURL).Name; got != service.Name {
			t.Errorf("%s is taken for %q", service.Name, got)
		}
	}
}

func TestTheUsualKeyIsForTheExactOrigin(t *testing.T) {
	for base, want := range map[string]struct{ service, variable string }{
		"https://api.openai.com/v1":                {"OpenAI", "OPENAI_API_KEY"},
		"API.openai.com:443":                       {"OpenAI", "OPENAI_API_KEY"},
		"https://api.groq.com/openai/v1/responses": {"Groq", "GROQ_API_KEY"},
		"http://api.openai.com/v1":                 {"OpenAI", ""},
		"https://api.openai.com:8443/v1":           {"OpenAI", ""},
		"https://anyone.openai.azure.com":          {"Azure OpenAI", ""},
		"https://your-resource.openai.azure.com":   {"Azure OpenAI", ""},
		"https://h.test/openai/deployments/d":      {"Azure OpenAI", ""},
		"h.test:11434":                             {"Ollama", ""},
		"https://api.openai.com.h.test/v1":         {},
		"https://api.openai.com@h.test/v1":         {},
		"https://h.test/api.openai.com/v1":         {},
		"":                                         {},
	} {
		if service, variable := ServiceAt(base).Name, KeyVariable(base); service != want.service || variable != want.variable {
			t.Errorf("%q: got %q and %q, want %v", base, service, variable, want)
		}
	}
}
