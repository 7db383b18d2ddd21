package agent

import (
	"encoding/json"
	"fmt"
)

func (r *run) stepwise() bool { return r.agent.Stepwise || r.leader != nil && r.leader.stepwise() }

// stepBeforeRequest returns what the next request waits for, if it must wait.
func (r *run) stepBeforeRequest() []Pending {
	if !r.stepwise() {
		return nil
	}
	id := fmt.Sprintf("%s_turn_%d", r.state.runID, r.state.turns+1)
	if r.decisions[id].approves() {
		return nil
	}
	return []Pending{{CallID: id, Kind: Step, Arguments: json.RawMessage("{}"), ArgumentsJSON: "{}"}}
}

// pauseKind says what a call must wait for, given what it last waited for.
func (r *run) pauseKind(o *activeTool, earlier PauseKind) PauseKind {
	own := pauseKindOf(o.Tool)
	switch {
	case earlier != "" && earlier != Step: // it keeps waiting, even if the tool has changed since
		return earlier
	case own == "" && r.stepwise():
		return Step
	}
	return own
}
