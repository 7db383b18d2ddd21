package recent

import (
	"strings"
	"testing"
)

func TestWhatWasUsedLeastRecentlyGoesFirst(t *testing.T) {
	var c Cache[string]
	for _, key := range []string{"a", "b", "c", "c", "d"} {
		c.Put(key, key, 0.25)
	}
	c.Get("a")
	c.Put("e", "e", 0.5)
	var kept strings.Builder
	for _, key := range []string{"a", "b", "c", "d", "e"} {
		value, _ := c.Get(key)
		kept.WriteString(value)
	}
	if kept.String() != "ade" {
		t.Errorf("kept %q", &kept)
	}
}
