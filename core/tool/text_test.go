package tool_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/big"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"loupe/core/tool"
)

func TestText(t *testing.T) {
	for want, result := range map[string]any{
		``: "", `"<b>"`: `"<b>"`, `named`: tool.Step("named"), `pointed`: new("pointed"),
		`0`: 0, `false`: false, `null`: (*string)(nil), `[]`: []int(nil), `{}`: map[string]int(nil),
		`["<é>"]`: []string{"<é>"}, `{"a":1}`: json.RawMessage(`{"a": 1}`),
	} {
		if got, err := tool.Text(result); err != nil || got != want {
			t.Errorf("%#v: got %q, %v", result, got, err)
		}
	}
}

type secret string

func (secret) MarshalText() ([]byte, error) { return []byte("***"), nil }

func TestTextLosesNothingInSilence(t *testing.T) {
	type weather struct{ degrees int }
	type row struct {
		weather
		Name   string
		Lock   sync.Mutex
		Err    error
		Parent *row `json:"-"`
	}
	cyclic := &row{weather: weather{1}, Name: "Troms\xf8", Err: io.EOF}
	cyclic.Parent = cyclic
	for _, c := range []struct {
		result any
		want   string
	}{
		{"blå"[:3] + "\uFFFD", `bl\xc3` + "\uFFFD"},
		{map[string][]any{"\xff": {[1]string{"\xfe"}, struct{}{}}}, `{"\\xff":[["\\xfe"],{}]}`},
		{cyclic, `{"Name":"Troms\\xf8","Lock":{},"Err":"EOF"}`},
		{map[string]any{"error": fmt.Errorf("reading: %w", io.EOF), "none": nil}, `{"error":"reading: EOF","none":null}`},
		{[]byte{0xff}, `"/w=="`},
		{float32(0.1), `0.1`},
		{secret("key"), `"***"`},
		{[]any{big.NewInt(7), time.Unix(0, 0).UTC(), map[int]int{}}, `[7,"1970-01-01T00:00:00Z",{}]`},
		{[]weather{{21}}, "no field of tool_test.weather is exported"},
		{*big.NewInt(7), "no field of big.Int is exported"},
		{map[string]float64{"mean": math.NaN()}, "unsupported value: NaN"},
	} {
		if got, err := tool.Text(c.result); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
	if cyclic.Name != "Troms\xf8" {
		t.Errorf("the result itself was changed to %q", cyclic.Name)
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
