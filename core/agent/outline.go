package agent

// Outline is a log sorted by run. The zero value is that of an empty log.
type Outline struct {
	runs   map[string]*RunLog
	byCall map[callRef]*RunLog
	last   string
	length int
}

// RunLog is one run's part of a log.
type RunLog struct {
	ID string
	// At is the position of its first event in the log.
	At int
	// Events are its own, with those of the runs nested in it.
	Events Log
	// End is the event at which it stands ended or paused, and nil while it is under way.
	End Event

	parent *RunLog
	depth  int
}

// callRef names a call. The runs of one script may give their calls the same ids.
type callRef struct{ runID, callID string }

// Outline sorts the log by run.
func (l Log) Outline() *Outline {
	var o Outline
	for _, event := range l {
		o.add(event)
	}
	return &o
}

// Run returns the run of that id, which is empty if the log has none.
func (o *Outline) Run(id string) *RunLog {
	if run := o.runs[id]; run != nil && id != "" {
		return run
	}
	return &RunLog{}
}

// Last returns the last run to start that is not nested in another of the log.
func (o *Outline) Last() *RunLog { return o.Run(o.last) }

// add takes in the next event, and returns its run.
func (o *Outline) add(event Event) *RunLog {
	run := o.runs[event.Head().RunID]
	if run == nil {
		run = o.open(event.Head())
	}
	if _, started := event.(*RunStarted); started && run.parent == nil {
		o.last = run.ID
	}
	switch _, continued := event.(*RunContinued); {
	case run.Completed(): // for good, whatever a later attempt to resume it has logged
	case continued:
		run.End = nil
	case isEnd(event):
		run.End = event
	}
	for enclosing := run; enclosing != nil; enclosing = enclosing.parent {
		enclosing.Events = append(enclosing.Events, event)
	}
	o.length++
	return run
}

func (o *Outline) open(head *Header) *RunLog {
	if o.runs == nil {
		o.runs, o.byCall = map[string]*RunLog{}, map[callRef]*RunLog{}
	}
	run := &RunLog{ID: head.RunID, At: o.length}
	if parent := o.Run(head.ParentRunID); parent.ID != "" {
		run.parent, run.depth = parent, parent.depth+1
		o.byCall[callRef{parent.ID, head.ParentCallID}] = run
	}
	o.runs[run.ID] = run
	return run
}

// Completed reports whether the run has its answer.
func (r *RunLog) Completed() bool {
	_, completed := r.End.(*RunCompleted)
	return completed
}

func isEnd(event Event) bool {
	switch event.(type) {
	case *RunCompleted, *RunPaused, *RunError, *RunCancelled:
		return true
	}
	return false
}
