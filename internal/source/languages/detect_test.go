package languages

import "testing"

func TestDetect(t *testing.T) {
	for code, want := range map[string]Detected{
		"":                                          {},
		"Where is my order?":                        {},
		"func Find(id string) {}":                   {"go", ""},
		"import \"fmt\"\n":                          {"go", ""},
		"async def find(id):\r\n    ...":            {"python", ""},
		"import os, openai\n":                       {"python", "openai"},
		"export const f = (a: number) => a":         {"typescript", ""},
		"async function find(id) {}":                {"typescript", ""},
		"import {\n  tool,\n} from 'ai'":            {"typescript", "ai"},
		"import OpenAI from \"openai\";":            {"typescript", "openai"},
		"const { run } = require('@openai/agents')": {"typescript", "openai-agents"},
		"import \"dotenv/config\";\nimport * as z from \"zod\";": {"typescript", ""},
		"import agentsmith\n":                                {"python", ""},
		"import openai\nfrom agents import":                  {"python", "openai-agents"},
		"    from langgraph.graph import X":                  {"python", "langchain"},
		"from agno.models.openai import X":                   {"python", "agno"},
		"package a\nfunc A() string { return `\ndef a():` }": {"go", ""},
	} {
		if got := Detect(code); got != want {
			t.Errorf("for %q it is %v, want %v", code, got, want)
		}
	}
}
