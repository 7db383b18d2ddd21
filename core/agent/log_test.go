package agent_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
)

var update = flag.Bool("update", false, "rewrite the golden transcripts")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name + ".golden"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || got != string(want) {
		t.Errorf("%s differs (%v); if that is meant, run with -update. Got:\n%s", path, err, got)
	}
}

var runID = regexp.MustCompile(`run_[0-9a-f]{16}`)

// transcript is the log with one event a line and its runs numbered.
func transcript(log agent.Log) string {
	var lines []string
	for _, event := range log {
		lines = append(lines, string(jsonutil.Must(event)))
	}
	numbered := map[string]string{}
	return runID.ReplaceAllStringFunc("[\n"+strings.Join(lines, ",\n")+"\n]\n", func(id string) string {
		if numbered[id] == "" {
			numbered[id] = fmt.Sprint("run", len(numbered)+1)
		}
		return numbered[id]
	})
}

// desk is a team whose member pauses.
func desk() (leader *agent.Agent, leaderModel, memberModel *script) {
	member, memberModel := scripted(tool.List{note, remove}, turn{`note {"text":"b"}`}, turn{removeCall})
	leader, leaderModel = leading(member, turn{`note {"text":1}`}, turn{delegateCall})
	leader.Instructions, leader.SessionState = []string{"Notes: {notes}"}, map[string]any{"notes": ""}
	return leader, leaderModel, memberModel
}

func TestTranscripts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // for a clock that stands still
		a, _ := scripted(tool.List{add}, turn{`ad {}`}, turn{addCall})
		golden(t, "loop", transcript(run(t, a).Log))
		leader, _, _ := desk()
		golden(t, "team", transcript(decide(t, leader, run(t, leader), approve).Log))
	})
}

func TestPrintInDebugMode(t *testing.T) {
	leader, _, _ := desk()
	leader.DebugMode = true
	var out strings.Builder
	if _, err := agent.Print(&out, leader.Stream(t.Context(), agent.Input{Prompt: "No \x1b[2Jescape."})); err != nil {
		t.Fatal(err)
	}
	golden(t, "print", out.String())
}

func TestPrintPartsAnAnswerFromWhatTheCodePrints(t *testing.T) {
	var out strings.Builder
	_, _ = agent.Print(&out, func(yield func(agent.Event, error) bool) { // these events have no end, and so no result
		for _, event := range []agent.Event{&agent.RunContent{Text: "It is "}, &agent.RunContent{Text: "3."}, &agent.Output{Text: "Took "}, &agent.Output{Text: "2 s\n"}} {
			yield(event, nil)
		}
	})
	if want := "It is 3.\nTook 2 s\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

// People keep logs, so the sample is never rewritten: a new format gets a new one.
func TestLogVersion1StillResumes(t *testing.T) {
	var log agent.Log
	data, err := os.ReadFile("testdata/log-v1.json")
	if err == nil {
		err = json.Unmarshal(data, &log)
	}
	if err != nil {
		t.Fatal(err)
	}
	leader, leaderModel, memberModel := desk()
	result := decide(t, leader, agent.Result{Log: log, Pending: log[len(log)-1].(*agent.RunPaused).Pending}, approve)
	same(t, started(result.Log[len(log):]), []string{"remove"})
	same(t, spoken(memberModel.last()), []string{"user Find.", "assistant ", "tool 1b", "assistant ", "tool removed a"})
	same(t, spoken(leaderModel.last()), []string{"user Go.", "assistant ", "tool 1", "assistant ", "tool Done."})
	same(t, []any{sessionOf(t, result.Log).State["notes"], result.Usage}, []any{"1b", chat.Usage{Input: 60, Output: 6}})
}

func TestAnEventOfAnotherTypeIsKeptWhole(t *testing.T) {
	const text = `[{"type":"Bookmark","run_id":"a","time":1,"page":9007199254740993}]`
	var log agent.Log
	same(t, json.Unmarshal([]byte(text), &log), nil)
	same(t, []any{log[0].Head().RunID, log}, []any{"a", json.RawMessage(text)})
}

func TestUnreadableLogs(t *testing.T) {
	for text, want := range map[string]string{
		`{}`:                                  "must be a list",
		`[{"type":"RunStarted","version":2}]`: "version 2",
		`[null]`:                              "event 1 has no type",
		`[{"type":"Notice","message":5}]`:     "event 1 (Notice)",
	} {
		mentions(t, json.Unmarshal([]byte(text), new(agent.Log)), want)
	}
}

func TestARetrysChangesStayForTheRun(t *testing.T) {
	changed := map[string]json.RawMessage{"temperature": []byte("null")}
	a, model := scripted(tool.List{remove}, turn{removeCall})
	model.before = func(_ context.Context, request chat.Request, progress func(chat.Progress)) error {
		if request.ExtraBody == nil {
			progress(chat.Notice{Message: "Retrying.", Changed: changed})
		}
		return nil
	}
	paused := run(t, a)
	request, info, err := paused.Log.Request()
	same(t, []any{request.ExtraBody, info.ID, err}, []any{changed, "script", nil})
	decide(t, a, paused, approve)
	same(t, model.last().ExtraBody, changed)
}

func TestTheLogGrowsLinearly(t *testing.T) {
	size := func(turns int) int {
		a, _ := scripted(tool.List{add}, slices.Repeat([]turn{{addCall}}, turns)...)
		a.MaxTurns, a.Description = 1000, "said once"
		text := transcript(run(t, a).Log)
		same(t, []int{strings.Count(text, "said once"), strings.Count(text, "tools_json")}, []int{1, 1})
		return len(text)
	}
	if short, long := size(20), size(200); long > 10*short {
		t.Errorf("20 turns take %d bytes, and 200 take %d", short, long)
	}
}
