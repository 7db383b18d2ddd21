package service

import (
	"strings"
	"testing"
)

func TestAnUnknownAPIIsAnError(t *testing.T) {
	for _, method := range []string{"describe", "run", "models", "probe"} {
		e := New(Engine())
		got := e.Handle(t.Context(), method, []byte(`{"project":{"version":1,"model":{"api":"soap"}}}`), nil)
		if !strings.Contains(string(got), `model.api must be \"chat\"`) {
			t.Errorf("%s: got %s", method, got)
		}
	}
}
