package agent

import (
	"errors"
	"time"

	"loupe/core/chat"
	"loupe/internal/randomid"
)

// Writer makes events those of one run. The zero value begins a new, outermost run.
type Writer struct {
	// RunID is chosen with the first event, unless it is set by then.
	RunID string

	parent callRef
	usage  chat.Usage
}

func newRunID() string { return "run_" + randomid.New() }

// Follow makes the writer go on with a run of a log. It fails for one that cannot be resumed.
func (w *Writer) Follow(run *RunLog) error {
	if run.ID == "" {
		return errors.New("there is no run to resume: the events hold no RunStarted")
	}
	w.RunID = run.ID
	if run.Completed() {
		return errors.New("there is nothing to resume: the run has completed")
	}
	for _, event := range run.Events {
		w.Write(event)
	}
	return nil
}

// Write must see every event of the run and of those nested in it. One that has no
// header yet becomes the run's own, and if it is a [RunCompleted], gets the sum of the usage.
func (w *Writer) Write(event Event) {
	if reply, ok := event.(*ModelRequestCompleted); ok {
		w.usage = w.usage.Plus(reply.Usage)
	}
	if event.Head().RunID != "" {
		return
	}
	if w.RunID == "" {
		w.RunID = newRunID()
	}
	*event.Head() = Header{typeName(event), w.RunID, w.parent.runID, w.parent.callID, time.Now().UnixMilli()}
	switch event := event.(type) {
	case *RunStarted:
		event.Wire = WireRevision
	case *RunCompleted:
		event.Usage = w.usage
	}
	keepExact(event)
}

// Ends reports whether an event ends or pauses the writer's own run.
func (w *Writer) Ends(event Event) bool { return isEnd(event) && event.Head().RunID == w.RunID }
