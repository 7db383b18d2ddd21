package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"loupe/core/agent"
	"loupe/wasm/internal/protocol"
	"loupe/wasm/internal/rpc"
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
	inputs     map[string]agent.Decision
}

func (j *journal) init() {
	j.counts, j.answers = map[string]int{}, map[string]string{}
	j.stretches, j.inputs = map[string]agent.Log{}, map[string]agent.Decision{}
}

// read sorts an earlier execution's events by step. It lifts the script's runs
// out of the outermost, so that each is again as its agent wrote it.
func (j *journal) read(events agent.Log, outermost string) {
	j.replay = true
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
			continue
		case *agent.RunContinued:
			maps.Copy(j.inputs, answersIn(event.Decisions))
		}
		j.unfinished = append(j.unfinished, event)
	}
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
	encoded, _ := rpc.Marshal(answer) // events and responses always encode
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
