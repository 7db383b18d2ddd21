package script

import (
	"sync"
	"time"
)

// clock limits how long a script works on its own. Each wait for a run or a
// person stops it, and gives the script the whole limit again.
type clock struct {
	mu    sync.Mutex
	timer *time.Timer
	limit time.Duration
	holds int
}

func (c *clock) start(limit time.Duration, expire func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limit, c.timer = limit, time.AfterFunc(limit, expire)
}

// stop ends the clock for good, and reports whether it was being held.
func (c *clock) stop() (held bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timer.Stop()
	c.timer = nil
	return c.holds > 0
}

func (c *clock) hold() (release func()) {
	c.add(1)
	return func() { c.add(-1) }
}

func (c *clock) add(holds int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch c.holds += holds; {
	case c.timer == nil:
	case c.holds == 0:
		c.timer.Reset(c.limit)
	default:
		c.timer.Stop()
	}
}
