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
	}
	var rows []row
	for _, language := range languages.All {
		rows = append(rows, row{language, language.Executes()})
	}
	encoded, err := json.MarshalIndent(rows, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden(t, "../../web/src/api/languages.gen.ts", fmt.Sprintf(
		"// Generated from internal/source/languages by: go test ./internal/service -run TypeScript -update\nexport const LANGUAGES = %s as const;\n", encoded))
}
