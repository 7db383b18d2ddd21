package project

import (
	"encoding/json"
	"os"
	"testing"
)

// FuzzParse checks that a project that opens can be used and saved.
func FuzzParse(f *testing.F) {
	sample, _ := os.ReadFile("testdata/version1.json")
	f.Add(sample)
	f.Add([]byte(`{"version":1,"agent":{"instructions":"a","tools":["b"],"tool_choice":{"function":{"name":"b"}}},"imported_tools":[{"parameters":""}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, diagnostics := Parse(data)
		if diagnostics.Err() != nil {
			return
		}
		p.AgentOver(nil, &diagnostics)
		for _, imported := range p.ImportedTools {
			if schema, err := imported.Schema(); err == nil && schema != nil && !json.Valid(schema) {
				t.Errorf("the schema %s is not JSON", schema)
			}
		}
		if saved, err := json.Marshal(p); err != nil || p.Source == nil {
			t.Errorf("it was saved as %s, %v", saved, err)
		}
	})
}
