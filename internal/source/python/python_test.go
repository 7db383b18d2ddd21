package python

import (
	"slices"
	"testing"
)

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

func TestImportsAreFoundInSourceThatDoesNotParse(t *testing.T) {
	code := "import os, yaml as y # why\nfrom a.b import (\n  c,\n)\ndef f(:\n\timport d; import e\ntry: from g import *\nreimport h\n# import i"
	want := []string{"import os, yaml as y ", "from a.b import (\n  c,\n)", "import d", "import e", "from g import *"}
	if got := imports(code); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
