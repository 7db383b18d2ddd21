package service

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
)

func TestEventsThatComeCloseTogetherGoTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var batches []string
		out := outbox{send: func(list []byte, _ bool) { batches = append(batches, gjson.GetBytes(list, "#.text").Raw) }}
		add := func(texts ...string) {
			for _, text := range texts {
				out.add(&agent.RunContent{Text: text})
			}
		}
		add("at once", "with", "the next")
		time.Sleep(time.Second)
		add("at once again", "at the end")
		err := out.close()
		want := []string{`["at once"]`, `["with","the next"]`, `["at once again"]`, `["at the end"]`}
		if err != nil || !slices.Equal(batches, want) {
			t.Errorf("%s, %v", batches, err)
		}
	})
}

func TestLargeEventsGoApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var counts []int64
		out := outbox{send: func(list []byte, _ bool) { counts = append(counts, gjson.GetBytes(list, "#").Int()) }}
		large := strings.Repeat("x", fullBatchBytes)
		for _, text := range []string{"at once", "with", large, large, "the rest"} {
			out.add(&agent.RunContent{Text: text})
		}
		if err := out.close(); err != nil || !slices.Equal(counts, []int64{1, 2, 1, 1}) {
			t.Errorf("%v, %v", counts, err)
		}
	})
}

func TestNothingFollowsAnEventThatCannotBeEncoded(t *testing.T) {
	out := outbox{send: func(list []byte, _ bool) { t.Errorf("%s was sent", list) }}
	out.add(&agent.ToolCallStarted{Arguments: json.RawMessage("{")})
	out.add(&agent.RunCompleted{})
	if out.close() == nil {
		t.Error("there is no error")
	}
}
