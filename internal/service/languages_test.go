package service

import (
	"encoding/json"
	"fmt"
	"testing"

	"loupe/internal/source"
	"loupe/internal/source/languages"
)

func TestTypeScriptLanguagesMatchGo(t *testing.T) {
	type row struct {
		*source.Language
		Executes bool `json:"executes"`
		// StarterIsScript says that the starter brings its own prompt.
		StarterIsScript bool `json:"starter_is_script"`
	}
	var rows []row
	for _, language := range languages.All {
		rows = append(rows, row{language, language.Executes(), language.Drives != nil && language.Drives(language.Starter)})
	}
	encoded, err := json.MarshalIndent(rows, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden(t, "../../web/src/api/languages.gen.ts", fmt.Sprintf(
		"// Generated from internal/source/languages by: go test ./internal/service -run TypeScript -update\nexport const LANGUAGES = %s as const;\n", encoded))
}
