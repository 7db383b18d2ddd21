package importer

import (
	"strings"
	"testing"
)

func TestPythonWithNoBreakSpacesReadsTheSame(t *testing.T) {
	const printed = `Config(mode=<Mode.ANY: 'ANY'>, limit=None , names=['a', 'b'])`
	for _, text := range []string{printed, strings.ReplaceAll(printed, " ", "\u00a0")} {
		values, err := readPython(text)
		if want := `{"__class__":"Config","mode":"ANY","limit":null,"names":["a","b"]}`; err != nil || values[0].Raw != want {
			t.Errorf("%q gives %v and %v, not %s", text, values, err, want)
		}
	}
}
