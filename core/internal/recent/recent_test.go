package recent

import "testing"

func TestWhatWasUsedLeastRecentlyGoesFirst(t *testing.T) {
	var c Cache[string]
	for _, key := range []string{"a", "b", "c", "c", "d"} {
		c.Put(key, key, 0.25)
	}
	c.Get("a")
	c.Put("e", "e", 0.5)
	kept := ""
	for _, key := range []string{"a", "b", "c", "d", "e"} {
		value, _ := c.Get(key)
		kept += value
	}
	if kept != "ade" {
		t.Errorf("kept %q", kept)
	}
}
