package service

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"loupe/internal/source/languages"
)

func goProject(code string) map[string]any {
	return map[string]any{"version": 1, "source": map[string]string{"language": "go", "code": code}}
}

func finders(count int) string {
	var code strings.Builder
	for i := range count {
		fmt.Fprintf(&code, "// Find%d finds things.\nfunc Find%[1]d(\n\tquery string, // What.\n\tlimit *int,\n\ttags []string,\n) string { return query }\n\n", i)
	}
	return code.String()
}

func BenchmarkKeystroke(b *testing.B) {
	for _, method := range []string{"describe", "lint"} {
		for _, count := range []int{20, 200, 512} {
			b.Run(fmt.Sprint(method, "/", count), func(b *testing.B) {
				params, _ := json.Marshal(map[string]any{"project": goProject(finders(count))})
				e := New(Engine())
				b.ReportAllocs()
				for b.Loop() {
					e.Handle(b.Context(), method, params, nil)
				}
			})
		}
	}
}

// sourceTypes are those of sourceMethods that the page needs.
var sourceTypes = []any{Description{}, Advice{}, ProviderView{}, Comparison{}, languages.Detected{}}
