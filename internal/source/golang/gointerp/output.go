package gointerp

import (
	"strings"
	"sync"
	"time"
)

const (
	maxOutputBytes = 64 << 10
	// The first writes go out at once, since the code may never yield again. Later
	// ones are batched, so that a loop of prints does not flood the engine.
	promptWrites  = 100
	batchBytes    = 4 << 10
	batchInterval = 50 * time.Millisecond
)

// Print takes what the program writes to standard output or standard error.
func (s *Server) Print(text string) {
	if t := s.current(); t != nil {
		t.output.write(text)
	}
}

// outputBuffer batches and limits what one invocation prints.
type outputBuffer struct {
	send func(text string)

	mu      sync.Mutex
	pending strings.Builder
	total   int
	writes  int
	sentAt  time.Time
}

func (b *outputBuffer) write(text string) {
	b.mu.Lock()
	room := maxOutputBytes - b.total
	if room < 0 {
		b.mu.Unlock()
		return
	}
	b.total += len(text)
	b.writes++
	cut := len(text) > room
	if cut {
		text = text[:room] + "\n[cut: a call may print 64 KB]\n"
	}
	b.pending.WriteString(text)
	due := cut || b.writes <= promptWrites || b.pending.Len() >= batchBytes || time.Since(b.sentAt) >= batchInterval
	b.mu.Unlock()
	if due {
		b.flush()
	}
}

func (b *outputBuffer) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pending.Len() > 0 {
		b.send(b.pending.String())
		b.pending.Reset()
		b.sentAt = time.Now()
	}
}
