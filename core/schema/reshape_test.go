package schema_test

import (
	"strings"
	"testing"

	"loupe/core/schema"
)

func TestStrictClosesAnObjectHoweverItsTypeIsWritten(t *testing.T) {
	for _, kind := range []string{`"type":["object","null"],`, ""} {
		open := `{"type":"object","required":["x"],"properties":{"x":{` + kind + `"properties":{"y":{"type":"string"}}}}}`
		strict, err := schema.Function{Parameters: []byte(open)}.Strictly()
		if err != nil || !strings.Contains(string(strict.Parameters), `"required":["y"],"additionalProperties":false`) {
			t.Errorf("got %s and %v", strict.Parameters, err)
		}
	}
}
