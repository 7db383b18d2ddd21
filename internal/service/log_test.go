package service

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/tidwall/gjson"
)

func TestARequestOfAnotherReleaseIsMarkedInexact(t *testing.T) {
	inexact := func(history, events json.RawMessage) bool {
		rebuilt := answerOf(t, "request", map[string]any{"events": events, "options": map[string]any{"history": history}})
		return gjson.GetBytes(rebuilt, "inexact").Bool()
	}
	shared, err := os.ReadFile("../../web/tests/testdata/shared-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	old := json.RawMessage(gjson.GetBytes(shared, "recording").Raw)
	if !inexact(nil, old) {
		t.Error("a request of the first release passes as exact")
	}
	next := answerOf(t, "run", map[string]any{"project": map[string]any{"version": 1, "prompt": "Thanks."}, "options": map[string]any{"history": old}})
	if inexact(old, next) {
		t.Error("a request that this release made is marked, because of the run before it")
	}
}
