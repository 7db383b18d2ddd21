package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"sync"

	"loupe/core/chat"
	"loupe/core/tool"
	"loupe/internal/arguments"
)

// admission is what becomes of a call before any of the user's code runs.
// Exactly one field is set.
type admission struct {
	settled *ToolCallCompleted
	pending *Pending
	job     *job
}

// admit applies the limit, checks the arguments, and then looks for a decision
// if the tool needs one. Number counts the run's calls from 1.
func (r *run) admit(turn *turn, call chat.Call, number int) admission {
	refuse := func(err error) admission { return admission{settled: failed(call, err)} }
	decision, decided := turn.decisions[call.ID]
	earlier, wasPending := turn.pending[call.ID]
	started := json.RawMessage(turn.started[call.ID])
	o := r.toolNamed(call.Name)
	switch {
	case o != nil && turn.delegated[call.ID] != "":
		// It was admitted before, and its member is under way.
		logged, err := arguments.Parse(string(started))
		if err != nil {
			return refuse(err)
		}
		j := &job{run: r, call: call, tool: o.Tool, arguments: logged}
		j.resumes.Store(&resumption{r.logged.Run(turn.delegated[call.ID]), maps.Clone(turn.decisions)})
		return admission{job: j}
	case decision.rejects():
		return refuse(decision.rejection(len(started) > 0))
	case len(started) > 0 && decision.Result != nil:
		return admission{settled: outcomeOf(call, cmp.Or(o, &activeTool{}).Tool, *decision.Result, nil)}
	case len(started) > 0 && (earlier.Kind != Interrupted || !decision.approves()): // an approval from before the start is spent
		return admission{pending: &Pending{CallID: call.ID, Name: call.Name, Kind: Interrupted, Arguments: started, ArgumentsJSON: string(started)}}
	case r.overLimit(number):
		return refuse(fmt.Errorf("the limit of %d tool calls is reached, so this one did not run. Answer with what you have", *r.agent.ToolCallLimit))
	case o == nil:
		return refuse(fmt.Errorf("there is no tool named %q. The tools are: %s", call.Name, cmp.Or(r.toolNames(), "(none)")))
	}

	given, changes, err := o.checkWritten(call.Arguments)
	if err != nil {
		return refuse(err)
	}
	if len(changes) > 0 && !wasPending {
		r.notice(call.ID, "In the call of %s, %s.", call.Name, strings.Join(changes, "; "))
	}

	kind := r.pauseKind(o, earlier.Kind)
	if first := turn.startedBy[call.ID]; kind == Interrupted && first.hasInput() {
		kind, decision = UserInput, first
	}
	if kind == ExternalExecution && o.Tool.Recall != nil && !wasPending {
		if result, known := o.Tool.Recall(&tool.Call{ID: call.ID, Name: call.Name, Arguments: given}); known {
			r.notice(call.ID, "The result is the one that was logged for the same call.")
			return admission{settled: outcomeOf(call, o.Tool, result, nil)}
		}
	}
	wait := func() admission { return admission{pending: newPending(call.ID, o.Tool, kind, given)} }
	ready := given
	switch {
	case kind == "" || kind == Interrupted:
	case earlier.Kind == Step && kind != Step: // leave to take a step is no approval
		return wait()
	case (kind == Confirmation || kind == Step) && decision.approves():
	case kind == ExternalExecution && decision.Result != nil:
		return admission{settled: outcomeOf(call, o.Tool, *decision.Result, nil)}
	case kind == UserInput && decision.hasInput():
		if ready, err = decision.over(given); err == nil {
			ready, _, err = o.check(parametersOf(o.Tool), ready)
		}
		if err != nil {
			r.notice(call.ID, "The input for %s was not accepted: %v.", call.Name, err)
			return wait()
		}
	case decided:
		r.notice(call.ID, "The decision on %s does not answer a pause for %s.", call.Name, kind)
		return wait()
	default:
		return wait()
	}

	if o.sent.Strict && !bytes.Equal(o.sent.Parameters, o.Tool.Parameters) {
		// Strict form says null for an argument left out; the tool's own schema reads it back.
		if ready, _, err = o.check(parametersOf(o.Tool), ready); err != nil {
			return refuse(err)
		}
	}
	return admission{job: &job{run: r, call: call, tool: o.Tool, arguments: ready}}
}

func (r *run) toolNames() string {
	var names []string
	for _, o := range r.tools {
		names = append(names, o.Tool.Name)
	}
	return strings.Join(names, ", ")
}

// checkWritten checks the model's arguments against the schema that it was sent.
func (o *activeTool) checkWritten(text string) (map[string]any, []string, error) {
	given, err := arguments.Parse(text)
	if err != nil {
		return nil, nil, fmt.Errorf("%w. They were: %.200s", err, text)
	}
	for _, name := range o.Tool.UserInputFields {
		delete(given, name) // only the user may give these
	}
	return o.check(o.sent.Parameters, given)
}

func (o *activeTool) check(parameters json.RawMessage, given map[string]any) (map[string]any, []string, error) {
	checker, err := checkers.of(parameters)
	if err != nil {
		return nil, nil, fmt.Errorf("the tool's schema is not valid: %w", err)
	}
	mended, changes, err := checker.Check(given, o.Tool.OpenParameters)
	if err != nil {
		return nil, nil, fmt.Errorf("invalid arguments: %w", err)
	}
	return mended, changes, nil
}

// checkers spares each call the compiling of its schema.
var checkers checkerCache

type checkerCache struct {
	mu       sync.Mutex
	compiled map[string]*arguments.Checker
}

func (c *checkerCache) of(parameters json.RawMessage) (*arguments.Checker, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if checker := c.compiled[string(parameters)]; checker != nil {
		return checker, nil
	}
	checker, err := arguments.NewChecker(parameters)
	if err != nil {
		return nil, err
	}
	if c.compiled == nil || len(c.compiled) >= maxTools {
		c.compiled = map[string]*arguments.Checker{}
	}
	c.compiled[string(parameters)] = checker
	return checker, nil
}
