package suggest

import "testing"

func TestNearest(t *testing.T) {
	if got := Nearest("ADD", []string{"weather", "and", "add", "adder", "add"}); got != " Nearest: add, and, adder." {
		t.Errorf("got %q", got)
	}
	if got := Nearest("add", nil); got != "" {
		t.Errorf("with nothing known, got %q", got)
	}
}
