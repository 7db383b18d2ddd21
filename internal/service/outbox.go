package service

import (
	"encoding/json"
	"sync"
	"time"

	"loupe/core/agent"
	"loupe/internal/jsonutil"
	"loupe/internal/source/script"
)

// restBetweenBatches is about two frames. Waking the page for each event of a
// fast run would cost more than the run itself.
const restBetweenBatches = 32 * time.Millisecond

// fullBatchBytes parts the last events of a long answer, each of which holds all of it.
const fullBatchBytes = 1 << 20

// outbox sends a request's events as JSON lists. An event goes at once unless
// others have just gone, and then it goes with the next batch. One that announces
// an effect always goes at once, and is waited for.
type outbox struct {
	send func(events []byte, wait bool)

	mu      sync.Mutex
	waiting []agent.Event
	// resting is set from one batch until the next may go.
	resting *time.Timer
	err     error
}

func (o *outbox) add(event agent.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.waiting = append(o.waiting, event); script.Announces(event) {
		o.flush(true)
	} else if o.resting == nil {
		o.flush(false)
		o.resting = time.AfterFunc(restBetweenBatches, o.wake)
	}
}

func (o *outbox) wake() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.waiting) == 0 {
		o.resting = nil
		return
	}
	o.flush(false)
	o.resting.Reset(restBetweenBatches)
}

// close sends the rest. After a batch that cannot be encoded, none is sent.
func (o *outbox) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush(false)
	return o.err
}

func (o *outbox) flush(wait bool) {
	events := o.waiting
	o.waiting = nil
	if o.err != nil {
		return
	}
	var batch []json.RawMessage
	size := 0
	for i, event := range events {
		encoded, err := jsonutil.Marshal(event)
		if err != nil {
			o.err = err
			return
		}
		batch, size = append(batch, encoded), size+len(encoded)
		if size > fullBatchBytes || i == len(events)-1 {
			o.send(jsonutil.Array(batch), wait && i == len(events)-1)
			batch, size = nil, 0
		}
	}
}
