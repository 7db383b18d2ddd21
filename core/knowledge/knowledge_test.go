package knowledge

import (
	"context"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"pgregory.net/rapid"

	"loupe/core/chat"
	"loupe/core/internal/seeded"
	"loupe/core/tool"
)

func TestTheToolSeesTheFilesAsTheyAreAndNamesThoseItSkips(t *testing.T) {
	files := fstest.MapFS{"image": {Data: []byte("PNG\x00")}}
	tools, err := Base{Files: files}.Provide(t.Context(), tool.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	files["good"] = &fstest.MapFile{Data: []byte("x")}
	result, err := tools[0].Run(t.Context(), &tool.Call{Arguments: map[string]any{"query": "x"}})
	if text, _ := tool.Text(result); err != nil || !strings.Contains(text, `"source":"good"`) || !strings.Contains(text, "image: it is binary") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestTheToolSaysWhenItCutsOrFindsNothing(t *testing.T) {
	files := fstest.MapFS{"a": {Data: []byte("Refunds")}, "b": {Data: []byte("refunding")}}
	tools, _ := Base{Files: files, Limit: 1}.Provide(t.Context(), tool.Scope{})
	for query, want := range map[string]string{"refunded": "Only the best 1 of 2 matching passages", "zebra": "No passage matches"} {
		result, err := tools[0].Run(t.Context(), &tool.Call{Arguments: map[string]any{"query": query}})
		if text, _ := tool.Text(result); err != nil || !strings.Contains(text, want) {
			t.Errorf("got %s, %v", text, err)
		}
	}
}

// indifferent ranks all passages alike, so a search returns them in their order.
type indifferent struct{}

func (indifferent) Info() chat.ModelInfo { return chat.ModelInfo{} }

func (indifferent) Embed(_ context.Context, texts []string) ([][]float32, error) {
	return make([][]float32, len(texts)), nil
}

func TestPassagesHoldTheTextAndKnowTheirLines(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word ", "\n", "\n\n", "\r\n\r\n", "End. ", "。", strings.Repeat("語", 450), strings.Repeat("x", 150), strings.Repeat(" ", 300)})
	seeded.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 60).Draw(t, "pieces"), "")
		passages, err := Base{Files: fstest.MapFS{"a": {Data: []byte(text)}}, Embedder: indifferent{}, Limit: len(text)}.Search(t.Context(), "x")
		text = strings.ReplaceAll(text, "\r", "")
		rest := text
		for _, passage := range passages {
			rest = strings.TrimLeft(rest, " \n")
			line := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
			var found bool
			if rest, found = strings.CutPrefix(rest, passage.Text); !found || passage.Line != line || len(passage.Text) > 1200 || !utf8.ValidString(passage.Text) {
				t.Fatalf("at line %d: %+v", line, passage)
			}
		}
		if err != nil || strings.TrimSpace(rest) != "" {
			t.Fatalf("lost %q, %v", rest, err)
		}
	})
}
