package tool_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"loupe/core/tool"
)

func TestText(t *testing.T) {
	for want, result := range map[string]any{
		``: "", `"<b>"`: `"<b>"`, `named`: tool.Step("named"), `pointed`: new("pointed"), "bad\uFFFD": "bad\xff",
		`0`: 0, `false`: false, `null`: (*string)(nil), `[]`: []int(nil), `{}`: map[string]int(nil),
		`["<é>"]`: []string{"<é>"}, `{"a":1}`: json.RawMessage(`{"a": 1}`),
	} {
		if got, err := tool.Text(result); err != nil || got != want {
			t.Errorf("%#v: got %q, %v", result, got, err)
		}
	}
	if _, err := tool.Text(math.NaN()); err == nil {
		t.Error("NaN has a text")
	}
}

func TestLongTextIsCutWithAMark(t *testing.T) {
	for _, result := range []string{strings.Repeat("語", tool.MaxResultBytes), strings.Repeat("a\xff", tool.MaxResultBytes/2)} {
		got, _ := tool.Text(result)
		if len(got) > tool.MaxResultBytes || !utf8.ValidString(got) || !strings.HasSuffix(got, "the limit is 1 MB]") {
			t.Errorf("got %d bytes that end in %q", len(got), got[len(got)-30:])
		}
	}
}
