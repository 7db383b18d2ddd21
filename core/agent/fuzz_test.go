package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"loupe/core/agent"
	"loupe/core/internal/seeded"
	"loupe/internal/cost"
	"loupe/internal/jsonutil"
)

// useForeignLog does all that can be done with a log from elsewhere. Any of it
// may be refused, but a run must end, and its events must be fit to store.
func useForeignLog(ctx context.Context, t failer, data []byte) {
	var log agent.Log
	if json.Unmarshal(data, &log) != nil {
		return
	}
	_, _, _ = log.Request()
	_, _ = log.Session()
	decisions := map[string]agent.Decision{}
	for _, paused := range eventsOf[*agent.RunPaused](log) {
		for _, pending := range paused.Pending {
			decisions[pending.CallID] = approve
		}
	}
	leader, _, _ := desk()
	leader.ReadChatHistory, leader.DebugMode = true, true
	resumed, _ := agent.Collect(leader.Resume(ctx, log, decisions))
	followed, _ := leader.Run(ctx, agent.Input{Prompt: "Go.", History: log})
	for _, events := range []agent.Log{resumed.Log, followed.Log} {
		switch last := stored(t, events)[len(events)-1].(type) {
		case *agent.RunCompleted, *agent.RunPaused, *agent.RunError:
		default:
			t.Errorf("the run ends with %s", jsonutil.Must(last))
		}
		for _, outcome := range eventsOf[*agent.ToolCallCompleted](events) {
			if strings.Contains(outcome.Error, "runtime error") {
				t.Errorf("%s", outcome.Error)
			}
		}
	}
}

func sampleLog(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/log-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func FuzzLog(f *testing.F) {
	f.Add(sampleLog(f))
	f.Add([]byte(`[{"type":"RunStarted","run_id":"a","previous_run_id":"a","parent_run_id":"a","history_runs":-1}]`))
	f.Add([]byte(`[{"type":"RunStarted","run_id":"a"},{"type":"ModelRequestCompleted","run_id":"a","message":{"calls":[{"name":"note"},{}]}}]`))
	f.Fuzz(func(t *testing.T, data []byte) { useForeignLog(t.Context(), t, data) })
}

// Changed bytes seldom leave JSON, so this damages whole events and fields.
func TestADamagedLogEndsItsRun(t *testing.T) {
	var sample []map[string]json.RawMessage
	if err := json.Unmarshal(sampleLog(t), &sample); err != nil {
		t.Fatal(err)
	}
	seeded.Check(t, func(t *rapid.T) {
		events := slices.Clone(sample)
		for range rapid.IntRange(1, 6).Draw(t, "faults") {
			at := rapid.IntRange(0, len(events)-1).Draw(t, "at")
			other := rapid.SampledFrom(sample).Draw(t, "other")
			switch fault := rapid.SampledFrom([]string{"lost", "added", "field lost", "field swapped"}).Draw(t, "fault"); fault {
			case "lost":
				events = slices.Delete(events, at, at+1)
			case "added":
				events = slices.Insert(events, at, other)
			default:
				key := rapid.SampledFrom(slices.Sorted(maps.Keys(other))).Draw(t, "key")
				events[at] = maps.Clone(events[at])
				if events[at][key] = other[key]; fault == "field lost" {
					delete(events[at], key)
				}
			}
		}
		useForeignLog(t.Context(), t, jsonutil.Must(events))
	})
}

// listOf is a log's JSON: a start, and then count events in which %[1]d is the event's number and %[2]d the one before.
func listOf(count int, event string) []byte {
	events := []string{`{"type":"RunStarted","run_id":"0"}`}
	for i := range count {
		events = append(events, fmt.Sprintf(event, i+1, i))
	}
	return []byte("[" + strings.Join(events, ",") + "]")
}

func TestRunsNestedTooDeepAreRefused(t *testing.T) {
	const nested = `{"type":"RunStarted","run_id":"%[1]d","parent_run_id":"%[2]d"}`
	if err := json.Unmarshal(listOf(64, nested), new(agent.Log)); err != nil {
		t.Error(err)
	}
	mentions(t, json.Unmarshal(listOf(65, nested), new(agent.Log)), "event 66", "limit of 64")
}

func TestReadingALogCostsTheSameForEachEvent(t *testing.T) {
	for name, event := range map[string]string{
		"follow-ups":    `{"type":"RunStarted","run_id":"%[1]d","previous_run_id":"%[2]d"}`,
		"nested runs":   `{"type":"RunStarted","run_id":"%[1]d","parent_run_id":"0","member":true}`,
		"state changes": `{"type":"ToolCallCompleted","run_id":"0","changes":{"set":{"%[1]d":%[2]d}}}`,
		"replies":       `{"type":"ModelRequestCompleted","run_id":"0","message":{"calls":[{"id":"%[1]d"}]}}`,
	} {
		costOf := func(count int) int {
			data := listOf(count, event)
			return cost.Allocated(func() { useForeignLog(t.Context(), t, data) })
		}
		if short, long := costOf(300), costOf(3000); long > 15*short {
			t.Errorf("%s: 300 take %d bytes, and 3000 take %d", name, short, long)
		}
	}
}
