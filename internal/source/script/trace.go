package script

import (
	"reflect"
	"slices"
	"sync"

	"loupe/core/agent"
	"loupe/internal/diag"
)

// trace puts the events of a script and its runs in the shape of one run. Adding
// to it blocks only for an event that [Announces] an effect.
type trace struct {
	history agent.Log
	// watched is false for a call by hand, which has no page to pause for.
	watched bool
	ready   chan struct{}
	// closed ends any wait.
	closed <-chan struct{}

	mu sync.Mutex
	// writer is that of the outermost run.
	writer agent.Writer
	// open says that this request's RunStarted or RunContinued is out. Until then the script's events are held.
	open  bool
	held  agent.Log
	queue agent.Log
	// answers go into the next RunContinued that the trace makes.
	answers map[string]agent.Decision
	// last is the latest event that a request has emitted.
	last   agent.Event
	warned map[string]bool
}

func (t *trace) init(history agent.Log) {
	t.history, t.ready, t.warned = history, make(chan struct{}, 1), map[string]bool{}
}

// follow takes over from an earlier execution, and returns its events. Those before them are history.
func (t *trace) follow(events agent.Log) (own agent.Log, err error) {
	run := events.Outline().Last()
	t.history, own = slices.Concat(t.history, events[:run.At]), events[run.At:]
	for _, event := range own {
		t.noteWarning(event)
	}
	return own, t.writer.Follow(run)
}

func (t *trace) noteWarning(event agent.Event) {
	if notice, ok := event.(*agent.Notice); ok {
		t.warned[notice.Message] = true
	}
}

// relay adds an event of a run. It reports false for one that would end the
// outermost run, which it leaves out.
func (t *trace) relay(event agent.Event) bool {
	defer t.await(event)
	t.mu.Lock()
	defer t.mu.Unlock()
	head := event.Head()
	if t.writer.RunID == "" {
		t.writer.RunID = head.RunID
	}
	if t.writer.Ends(event) {
		return false
	}
	if head.RunID == t.writer.RunID && (head.Type == "RunStarted" || head.Type == "RunContinued") {
		t.openWith(event)
		return true
	}
	t.ensureOpen()
	if head.RunID != t.writer.RunID && head.ParentRunID == "" {
		event = clone(event)
		event.Head().ParentRunID = t.writer.RunID
	}
	t.push(event)
	return true
}

// await returns once the queue as it stands has been emitted, if the event needs that.
func (t *trace) await(event agent.Event) {
	if !t.watched || !Announces(event) {
		return
	}
	emitted := &flushed{done: make(chan struct{})}
	t.mu.Lock()
	t.push(emitted)
	t.mu.Unlock()
	select {
	case <-emitted.done:
	case <-t.closed:
	}
}

// announce adds an event of the script's and waits for it, unless there is no log
// yet from which a replay could repeat the effect.
func (t *trace) announce(event agent.Event) {
	t.mu.Lock()
	logged := t.writer.RunID != ""
	t.mu.Unlock()
	if logged {
		t.proceed()
		t.own(event)
		t.await(event)
	}
}

// flushed marks a place in the queue, and is not emitted.
type flushed struct {
	agent.Header
	done chan struct{}
}

func clone(event agent.Event) agent.Event {
	copied := reflect.New(reflect.TypeOf(event).Elem())
	copied.Elem().Set(reflect.ValueOf(event).Elem())
	event, _ = reflect.TypeAssert[agent.Event](copied)
	return event
}

// own adds an event of the script's.
func (t *trace) own(event agent.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open {
		t.push(event)
	} else {
		t.held = append(t.held, event)
	}
}

func (t *trace) notice(message string) { t.own(&agent.Notice{Message: message}) }

// warn adds a notice for each warning that is new.
func (t *trace) warn(diagnostics diag.List) {
	for _, diagnostic := range diagnostics {
		t.mu.Lock()
		known := t.warned[diagnostic.Message]
		t.warned[diagnostic.Message] = true
		t.mu.Unlock()
		if !known && diagnostic.Severity == diag.Warning {
			t.notice(diagnostic.Message)
		}
	}
}

// answered says what the page replied to the script's questions, for the log.
func (t *trace) answered(answers map[string]agent.Decision) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.answers = answers
}

// proceed lets out the events that wait for a run to start or continue.
func (t *trace) proceed() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ensureOpen()
}

// end adds the last event of a request.
func (t *trace) end(event agent.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, failed := event.(*agent.RunError); !failed || t.writer.RunID != "" || t.held != nil {
		t.ensureOpen()
	}
	event = clone(event)
	*event.Head() = agent.Header{}
	t.push(event)
	t.open = false
}

// ensureOpen opens the outermost run where no agent has. One that starts here
// stands for the script alone, and all of the script's runs nest in it.
func (t *trace) ensureOpen() {
	switch {
	case t.open:
	case t.writer.RunID != "":
		t.openWith(&agent.RunContinued{Decisions: t.answers})
	default:
		session, _ := t.history.Session() // without a history it is empty
		t.held = append(t.held, &Recorded{Step: standsAlone})
		t.openWith(&agent.RunStarted{Version: agent.LogVersion, PreviousRunID: t.history.Outline().Last().ID, Session: session})
	}
}

func (t *trace) openWith(event agent.Event) {
	t.push(event)
	for _, held := range t.held {
		t.push(held)
	}
	t.open, t.held, t.answers = true, nil, nil
}

func (t *trace) push(event agent.Event) {
	t.writer.Write(event)
	t.noteWarning(event)
	t.queue = append(t.queue, event)
	select {
	case t.ready <- struct{}{}:
	default:
	}
}

// drain emits events up to one that ends the outermost run.
func (t *trace) drain(emit func(agent.Event)) {
	for {
		t.mu.Lock()
		if len(t.queue) == 0 {
			t.mu.Unlock()
			<-t.ready
			continue
		}
		event := t.queue[0]
		t.queue = t.queue[1:]
		if mark, ok := event.(*flushed); ok {
			t.mu.Unlock()
			close(mark.done)
			continue
		}
		t.last = event
		done := t.writer.Ends(event)
		t.mu.Unlock()
		if emit(event); done {
			return
		}
	}
}

func (t *trace) pausedAt(events agent.Log) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	mine, paused := t.last.(*agent.RunPaused)
	if !paused || len(events) == 0 {
		return false
	}
	theirs, paused := events[len(events)-1].(*agent.RunPaused)
	return paused && mine.Header == theirs.Header
}
