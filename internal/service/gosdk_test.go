package service

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

func TestAProgramForAnSDKIsDetectedAndNotExported(t *testing.T) {
	for framework, importPath := range map[string]string{"mcp": "github.com/modelcontextprotocol/go-sdk/mcp", "adk": "google.golang.org/adk/v2/tool"} {
		code := "package main\n\nimport (\n\t\"" + importPath + "\"\n)\n"
		want(t, gjson.ParseBytes(answerOf(t, "detect", map[string]any{"code": code})), "language", "go", "framework", framework)
		if got := handled(t, "export", `"source": {"language": "go", "code": `+string(jsonutil.Must(code))+`}`); !strings.Contains(got, "it is a Go program already") {
			t.Errorf("the export gives %s", got)
		}
	}
}
