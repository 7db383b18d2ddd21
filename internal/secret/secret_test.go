package secret

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The page's tests hold it to the same texts.
func TestWhatLooksLikeAKey(t *testing.T) {
	texts, err := os.ReadFile("testdata/texts.json")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range gjson.ParseBytes(texts).ForEach {
		if got := strings.Join(slices.Compact(In(text)), " "); got != want.Str {
			t.Errorf("%s: got %q, want %q", text, got, want.Str)
		}
	}
}

func TestMask(t *testing.T) {
	keys := Entered("not-needed", map[string]string{"X-Key": `Token a"b-12345`, "Api-Version": "2024-06-01"},
		map[string]string{"PIN": "123456789", "https://mcp.example": "Authorization: Bearer planted-1"}).Distinctive()
	got := keys.Mask([]byte(`{"time":1234567890,"text":"not-needed a\"b-12345 2024-06-01 planted-1"}`))
	if want := `{"time":1234567890,"text":"not-needed [key] 2024-06-01 [key]"}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
