package experiment

import (
	"context"
	"fmt"
	"slices"
	"time"

	"loupe/core/chat"
)

const (
	mostFailuresInARow = 5
	// rateLimitRest is the wait after a 429 that the provider's own retries did not get past.
	rateLimitRest = 5 * time.Second
)

// TrialProgress counts the trials of one [Experiment.Run].
type TrialProgress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
	// Slowed says that an endpoint has asked for a wait.
	Slowed bool `json:"slowed"`
	// Record is the trial that has just been made, if one has.
	Record *KeptTrial `json:"record,omitempty"`
}

// Run makes the trials that are lacking, with a model for each variant, until ctx is
// cancelled. It calls tell from its own goroutine. An error says why it stopped early.
//
// A wait that an endpoint asks of one request holds back all the others, and halves
// how many may be under way. Each round of replies gives one back.
func (e *Experiment) Run(ctx context.Context, models []chat.Model, tell func(TrialProgress)) (halted error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	type outcome struct {
		job
		trial *Trial
	}
	jobs, outcomes, waits := slices.Concat(e.pending()), make(chan outcome), make(chan time.Duration)
	progress, failures := TrialProgress{Total: len(jobs)}, make([]int, len(e.variants))
	allowed, underWay, heldUntil := float64(e.concurrency), 0, time.Time{}
	holdBack := func(wait time.Duration) {
		heldUntil = time.Now().Add(max(wait, time.Until(heldUntil)))
		allowed, progress.Slowed = max(1, allowed/2), true
	}
	for tell(progress); len(jobs)+underWay > 0; {
		var free <-chan time.Time
		var cancelled <-chan struct{}
		if len(jobs) > 0 {
			if cancelled = ctx.Done(); underWay < int(allowed) && ctx.Err() == nil {
				free = time.After(time.Until(heldUntil))
			}
		}
		select {
		case <-cancelled:
			jobs = nil
		case <-free:
			j, v := jobs[0], e.variants[jobs[0].variant]
			c, trial := &e.cases[j.of], &Trial{At: time.Now().UnixMilli()}
			request, onWait := c.request(v, v.Framing), func(wait time.Duration) { waits <- wait }
			jobs, underWay = jobs[1:], underWay+1
			go func() {
				if c.wholeRun {
					e.environments[j.variant].runWhole(ctx, continuing{models[j.variant], c, request, v, trial, onWait})
				} else {
					_, _ = trial.ask(ctx, models[j.variant], request, onWait) // the trial has both
				}
				outcomes <- outcome{j, trial}
			}()
		case wait := <-waits:
			holdBack(wait)
			tell(progress)
		case made := <-outcomes:
			underWay, allowed = underWay-1, min(float64(e.concurrency), allowed+1/allowed)
			failure := made.trial.Failure
			if failure != nil && ctx.Err() != nil {
				continue
			}
			e.trials[e.slot(made.job)], progress.Done = made.trial, progress.Done+1
			tell(TrialProgress{progress.Done, progress.Total, progress.Slowed, &KeptTrial{e.slot(made.job), made.trial}})
			switch failures[made.variant]++; {
			case !made.trial.failed():
				failures[made.variant] = 0
			case failure.Status == 401 || failure.Status == 403:
				halted = fmt.Errorf("Stopped early at “%s”: %s", e.variants[made.variant].Name, failure.Message)
				stop()
			case failures[made.variant] >= mostFailuresInARow:
				halted = fmt.Errorf("Stopped early at “%s”: %d failures in a row. Last, %s", e.variants[made.variant].Name, mostFailuresInARow, failure.Message)
				stop()
			case failure.Status == 429:
				holdBack(rateLimitRest)
			}
		}
	}
	return halted
}
