package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"loupe/core/agent"
)

const (
	// standsAlone is the step that marks an outermost run which no agent made.
	standsAlone = "script"
	runStep     = "run"
)

// Recorded is the event that holds what a script was told at one of its steps, so that it can be replayed.
type Recorded struct {
	agent.Header
	Step string `json:"step"`
	// Request is the method and address, for a step that is an HTTP request.
	Request string `json:"request,omitempty"`
	Answer  string `json:"answer,omitempty"`
}

// journal numbers what a script asks for, and holds what an earlier execution was told.
type journal struct {
	mu     sync.Mutex
	counts map[string]int
	// replay holds until the script asks for something that the log does not answer.
	replay  bool
	answers map[string]string
	// unclaimed is true for each logged request with an effect that the script has not made again.
	unclaimed map[string]bool
	// segments holds the events of each run call that ended, and unfinished those of the next.
	segments   map[string]agent.Log
	unfinished agent.Log
	ends       map[string]agent.Event
	inputs     map[string]agent.Decision
	// last is set if the log ends in the script's own work, to the step before
	// that. The replay ends there, and printed is what the log shows after it.
	last    string
	printed string
}

func (j *journal) init() {
	j.counts, j.answers, j.unclaimed = map[string]int{}, map[string]string{}, map[string]bool{}
	j.segments, j.ends, j.inputs = map[string]agent.Log{}, map[string]agent.Event{}, map[string]agent.Decision{}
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
		if stored, ok := event.(*agent.Foreign); ok && stored.Type == "Recorded" {
			event = &Recorded{}
			if err := json.Unmarshal(stored.JSON, event); err != nil {
				return fmt.Errorf("the log is damaged: %w", err)
			}
		}
		switch event := event.(type) {
		case *Recorded:
			j.answers[event.Step] = event.Answer
			if strings.HasPrefix(event.Step, fetchStep) {
				j.unclaimed[event.Step] = event.Request != "" && !isHarmless(event.Request)
			} else {
				j.segments[event.Step], j.unfinished = j.unfinished, nil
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

// claim returns the log's record of a request, and whether any with an effect is still unclaimed.
func (j *journal) claim(step string) (answer string, found, othersLeft bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	answer, found = j.answers[step]
	delete(j.unclaimed, step)
	return answer, found, slices.Contains(slices.Collect(maps.Values(j.unclaimed)), true)
}

func (j *journal) keep(step, answer string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.answers[step] = answer
}
