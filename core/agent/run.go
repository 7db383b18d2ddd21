package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"loupe/core/chat"
	"loupe/core/tool"
)

// run is one segment of a run, from its start or a resume to its next end. Only
// the goroutine that ranges over it touches state and calls emit.
type run struct {
	ctx    context.Context
	cancel context.CancelFunc
	agent  *Agent
	// caller is the work of another run in which this one nests.
	caller *task
	// leader is set for a member of a team, and handed is the session that it gave.
	leader *run
	handed Session
	// topic is set for the run of an [Assignment].
	topic *string
	// skipsFactories is set for a run that only looks at the tools which are fixed.
	skipsFactories bool
	// decisions are those with which this segment was resumed.
	decisions map[string]Decision

	// logged is the log as it was before this segment.
	logged *Outline
	writer Writer
	ids    *callIDs
	state  *state
	tools  []*activeTool
	yield  func(Event, error) bool
	inbox  chan Event
}

func newRun(ctx context.Context, agent *Agent, log Log, yield func(Event, error) bool) *run {
	r := &run{agent: agent, caller: taskOf(ctx), logged: log.Outline(), yield: yield, inbox: make(chan Event, 256)}
	r.ctx, r.cancel = context.WithCancel(ctx)
	r.writer.RunID = newRunID()
	r.state = newState(r.writer.RunID)
	r.ids = &callIDs{}
	if r.caller != nil {
		r.ids, r.writer.parent = r.caller.run.ids, callRef{r.caller.runID, r.caller.callID}
	}
	r.ids.addFrom(log)
	return r
}

func (r *run) start(in Input) (Event, error) {
	if err := r.open(in); err != nil {
		return nil, err
	}
	if r.leader == nil {
		if err := r.checkMembers(r.agent, 1); err != nil {
			return nil, err
		}
	}
	return r.proceed()
}

// open logs the start, even of a run that cannot go on.
func (r *run) open(in Input) error {
	started := &RunStarted{
		Version: LogVersion, Agent: r.agent.Name, Prompt: in.Prompt, Media: in.Media, UserID: in.UserID, SessionID: in.SessionID,
		HistoryRuns: r.agent.HistoryRuns, Member: r.leader != nil,
	}
	if r.leader == nil {
		started.PreviousRunID = r.logged.last
	}
	if started.PreviousRunID == "" && len(in.Messages) > 0 {
		started.Messages = in.Messages
		r.ids.addFrom(Log{started})
	}
	if model := r.model(); model != nil {
		started.Model = model.Info()
	}
	var err error
	started.Session, err = r.firstSession(in, started.PreviousRunID)
	r.emit(started)
	if err != nil {
		return err
	}
	return r.state.recall(r.logged)
}

func (r *run) firstSession(in Input, previousRunID string) (Session, error) {
	if r.leader != nil {
		return r.handed, nil
	}
	session, err := newSession(r.agent.SessionState, nil)
	if previousRunID != "" {
		var previous *state
		previous, err = r.logged.replay(previousRunID)
		session = previous.session
	}
	if err != nil {
		return Session{}, err
	}
	given, err := newSession(in.SessionState, in.Memories)
	if err != nil {
		return Session{}, err
	}
	if in.SessionState != nil {
		session.State = given.State
	}
	if in.Memories != nil {
		session.Memories = given.Memories
	}
	return session, nil
}

func (r *run) resume(begun *RunLog, decisions map[string]Decision) (Event, error) {
	err := r.writer.Follow(begun)
	if err == nil {
		r.state, err = r.logged.replayWithHistory(begun.ID)
	}
	if err != nil {
		return nil, err
	}
	r.decisions = maps.Clone(decisions)
	continued := &RunContinued{Decisions: r.decisions}
	if r.leader != nil {
		continued.Changes = r.state.session.changesTo(r.handed)
	}
	r.emit(continued)
	return r.proceed()
}

func (r *run) proceed() (Event, error) {
	if len(r.agent.Assignments) > 0 {
		return r.workThrough()
	}
	if r.model() == nil {
		return nil, errors.New("the agent has no model")
	}
	if err := r.equip(); err != nil {
		return nil, err
	}
	return r.loop()
}

// finish logs the run's last event.
func (r *run) finish(last Event, err error) {
	switch {
	case err != nil && r.ctx.Err() != nil:
		last, err = &RunCancelled{}, context.Cause(r.ctx)
	case err != nil:
		failed := &RunError{Message: err.Error()}
		if cause, ok := errors.AsType[*modelError](err); ok {
			failed.Status, failed.Raw, failed.ModelFailed = cause.reply.Status, cause.reply.Raw, true
		}
		last = failed
	}
	r.publish(last, err)
}

// emit appends an event to the log.
func (r *run) emit(event Event) {
	r.publish(event, nil)
	if r.agent.DebugMode && event.Head().RunID == r.state.runID {
		if text := r.debugText(event); text != "" {
			r.publish(&Debug{Text: text}, nil)
		}
	}
}

func (r *run) publish(event Event, err error) {
	r.writer.Write(event)
	r.state.apply(event)
	if r.caller != nil {
		r.caller.post(event)
	}
	if r.yield != nil && !r.yield(event, err) {
		r.yield = nil
		r.cancel()
	}
}

// during runs work on another goroutine, and logs what its tasks post until it returns.
func (r *run) during(work func()) {
	go func() {
		work()
		r.inbox <- nil
	}()
	for event := range r.inbox {
		switch receipt, isReceipt := event.(*receipt); {
		case event == nil:
			return
		case !isReceipt:
			r.emit(event)
		case r.caller != nil:
			r.caller.post(receipt)
		default:
			close(receipt.taken)
		}
	}
}

func (r *run) notice(callID, format string, args ...any) {
	r.emit(&Notice{CallID: callID, Message: fmt.Sprintf(format, args...)})
}

func (r *run) model() chat.Model {
	if r.agent.Model == nil && r.leader != nil {
		return r.leader.model()
	}
	return r.agent.Model
}

func (r *run) dependencies() map[string]any {
	if r.agent.Dependencies == nil && r.leader != nil {
		return r.leader.dependencies()
	}
	return r.agent.Dependencies
}

func (r *run) toolTimeout() time.Duration { return cmp.Or(r.agent.ToolTimeout, DefaultToolTimeout) }

// runContext is a fresh view of the run, with its own copy of the session.
func (r *run) runContext(session Session) *tool.RunContext {
	start, model := r.state.start, chat.ModelInfo{}
	if r.model() != nil {
		model = r.model().Info()
	}
	return &tool.RunContext{
		RunID: start.RunID, UserID: start.UserID, SessionID: start.SessionID, Media: start.Media,
		SessionState: session.values(), Dependencies: r.dependencies(), Metadata: r.agent.Metadata,
		Agent: &tool.Agent{Name: r.agent.Name, ModelID: model.ID, Memories: slices.Clone(session.Memories)},
		Team:  r.team(),
	}
}
