package engine

import (
	"encoding/json"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
)

func TestEventsThatComeCloseTogetherGoTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var batches []string
		out := outbox{send: func(list []byte) { batches = append(batches, gjson.GetBytes(list, "#.text").Raw) }}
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

func TestNothingFollowsAnEventThatCannotBeEncoded(t *testing.T) {
	out := outbox{send: func(list []byte) { t.Errorf("%s was sent", list) }}
	out.add(&agent.ToolCallStarted{Arguments: json.RawMessage("{")})
	out.add(&agent.RunCompleted{})
	if out.close() == nil {
		t.Error("there is no error")
	}
}
