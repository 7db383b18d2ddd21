package agent

import (
	"fmt"
	"slices"
	"sync"

	"loupe/core/chat"
)

// callIDs keeps call ids distinct across a conversation and its nested runs,
// because results and decisions are matched by them. Some endpoints send no id,
// and some the same one every turn.
type callIDs struct {
	mu   sync.Mutex
	used map[string]bool
}

func (c *callIDs) addFrom(log Log) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.used == nil {
		c.used = map[string]bool{}
	}
	for _, event := range log {
		var messages []*chat.Message
		switch event := event.(type) {
		case *RunStarted:
			messages = event.Messages
		case *ModelRequestCompleted:
			messages = append(messages, &event.Message)
		}
		for _, message := range messages {
			for _, call := range message.Calls {
				c.used[call.ID] = true
			}
		}
	}
}

// distinct returns the calls with every missing or repeated id replaced. A new
// id depends on the log alone, and has the nine characters that Mistral demands.
func (c *callIDs) distinct(calls []chat.Call) []chat.Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls = slices.Clone(calls)
	for i := range calls {
		for n := len(c.used) + 1; calls[i].ID == "" || c.used[calls[i].ID]; n++ {
			calls[i].ID = fmt.Sprintf("call%05d", n)
		}
		c.used[calls[i].ID] = true
	}
	return calls
}
