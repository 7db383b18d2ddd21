// Package recent keeps values in memory up to a budget, and forgets those that
// have gone longest without use.
package recent

import (
	"container/list"
	"sync"
)

// Cache is safe for concurrent use, and its zero value is ready.
type Cache[V any] struct {
	mu    sync.Mutex
	byKey map[string]*list.Element
	// order holds the entries, the latest used first.
	order list.List
	used  float64
}

type entry[V any] struct {
	key   string
	value V
	share float64
}

// Get returns the value of a key, if it is still kept.
func (c *Cache[V]) Get(key string) (value V, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.byKey[key]
	if element == nil {
		return value, false
	}
	c.order.MoveToFront(element)
	kept, _ := element.Value.(entry[V])
	return kept.value, true
}

// Put keeps a value that takes the given share of the budget, which is 1.
func (c *Cache[V]) Put(key string, value V, share float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[string]*list.Element{}
	}
	if old := c.byKey[key]; old != nil {
		c.remove(old)
	}
	c.byKey[key] = c.order.PushFront(entry[V]{key, value, share})
	for c.used += share; c.used > 1 && c.order.Len() > 1; {
		c.remove(c.order.Back())
	}
}

func (c *Cache[V]) remove(element *list.Element) {
	gone, _ := c.order.Remove(element).(entry[V])
	delete(c.byKey, gone.key)
	c.used -= gone.share
}
