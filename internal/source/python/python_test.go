package python

import "testing"

func TestOnlyCodeThatActsIsAScript(t *testing.T) {
	for code, want := range map[string]bool{
		"import json\nRATES: dict = {\n    'a': 1,\n}\n\n@tool(cache_results=True)\ndef rate(\n    name,\n):\n    print(name)\n": false,
		"def rate(): ...\nprint(rate())\n": true,
		"rates = fetch()\n":                true,
		"def ask():\n    return input()\n": true,
		starter:                            true,
	} {
		if drives(code) != want {
			t.Errorf("for %q it is not %v", code, want)
		}
	}
}
