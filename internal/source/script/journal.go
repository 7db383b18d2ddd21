package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"loupe/core/agent"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

const (
	// standsAlone is the step that marks an outermost run which no agent made.
	standsAlone = "script"
	runStep     = "run"
	fetchStep   = "fetch"
	// A larger response to a GET is left out of the log, and fetched again by a replay.
	maxRecordedBytes = 1 << 20
)

// journal numbers what a script asks for, and holds what an earlier execution was told.
type journal struct {
	mu     sync.Mutex
	counts map[string]int
	// replay holds until the script asks for something that the log does not answer.
	replay  bool
	answers map[string]string
	// stretches holds the events of each run call that ended, and unfinished those of the next.
	stretches  map[string]agent.Log
	unfinished agent.Log
	ends       map[string]agent.Event
	inputs     map[string]agent.Decision
	// last is set if the log ends in the script's own work, to the step before
	// that. The replay ends there, and printed is what the log shows after it.
	last    string
	printed string
}

func (j *journal) init() {
	j.counts, j.answers = map[string]int{}, map[string]string{}
	j.stretches, j.ends, j.inputs = map[string]agent.Log{}, map[string]agent.Event{}, map[string]agent.Decision{}
}

// read sorts an earlier execution's events by step. It lifts the script's runs
// out of the outermost, so that each is again as its agent wrote it.
func (j *journal) read(events agent.Log, outermost string) error {
	j.replay = true
	var printed []string
	for _, event := range events {
		if head := event.Head(); head.ParentRunID == outermost && head.ParentCallID == "" {
			head.ParentRunID = ""
		}
		switch event := event.(type) {
		case *agent.Recorded:
			j.answers[event.Step] = event.Answer
			if !strings.HasPrefix(event.Step, fetchStep) {
				j.stretches[event.Step], j.unfinished = j.unfinished, nil
			}
			if strings.HasPrefix(event.Step, runStep) {
				if j.ends[event.Step] = endIn(event.Answer); j.ends[event.Step] == nil {
					return fmt.Errorf("the log is damaged: its record of the step %.40q holds no end of a run", event.Step)
				}
				j.last, printed = event.Step, nil
			}
			continue
		case *agent.RunContinued:
			for id, answer := range answersIn(event.Decisions) {
				if _, known := j.inputs[id]; !known {
					j.inputs[id], j.last, printed = answer, id, nil
				}
			}
		case *agent.Output:
			printed = append(printed, event.Text)
		case *agent.Notice, *agent.RunError, *agent.RunCancelled:
		default:
			j.last = ""
		}
		j.unfinished = append(j.unfinished, event)
	}
	if j.last != "" {
		j.printed = strings.Join(printed, "")
	}
	return nil
}

// endIn returns what a run call returned to the script, or nil if the record holds something else.
func endIn(record string) agent.Event {
	var recorded agent.Log
	if json.Unmarshal([]byte(record), &recorded) != nil || len(recorded) != 1 {
		return nil
	}
	switch end := recorded[0].(type) {
	case *agent.RunCompleted, *agent.RunPaused:
		return end
	}
	return nil
}

// pass notes that the log has answered a step.
func (j *journal) pass(step string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.replay = j.replay && step != j.last
}

// unprinted returns the part of what the script prints that the log lacks.
func (j *journal) unprinted(text string) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.replay {
		return ""
	}
	if rest, repeated := strings.CutPrefix(j.printed, text); repeated {
		j.printed = rest
		return ""
	}
	text, j.printed = strings.TrimPrefix(text, j.printed), ""
	return text
}

// next names the next step of a kind.
func (j *journal) next(kind string) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.counts[kind]++
	return fmt.Sprint(kind, "_", j.counts[kind])
}

func (j *journal) replaying() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.replay
}

// catchUp ends the replay, and returns the events of the run call that was under way.
func (j *journal) catchUp() agent.Log {
	j.mu.Lock()
	defer j.mu.Unlock()
	unfinished := j.unfinished
	j.replay, j.unfinished = false, nil
	return unfinished
}

func (s *Session) record(step string, answer any) {
	encoded, _ := jsonutil.Marshal(answer) // events and responses always encode
	s.trace.own(&agent.Recorded{Step: step, Answer: string(encoded)})
}

type fetched struct {
	Response *protocol.Response `json:"response,omitempty"`
	Error    string             `json:"error,omitempty"`
}

// Fetch records the replies that the script gets, so that a replay sends nothing twice.
func (s *Session) Fetch(request protocol.Request, send func() (*protocol.Response, error)) (*protocol.Response, error) {
	step := s.journal.next(fetchStep)
	var reply fetched
	if json.Unmarshal([]byte(s.journal.answers[step]), &reply) == nil {
		if reply.Response == nil {
			return nil, errors.New(reply.Error)
		}
		return reply.Response, nil
	}
	defer s.clock.hold()() // the user may be asked about the origin
	response, err := send()
	switch {
	case s.ctx.Err() != nil:
	case err != nil:
		s.record(step, fetched{Error: err.Error()})
	case len(response.Body) <= maxRecordedBytes || request.Method != "GET":
		s.record(step, fetched{Response: response})
	}
	return response, err
}
