package toolkits_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"loupe/internal/source/toolkits"
)

func TestBuiltInToolkitsDrawNoAdvice(t *testing.T) {
	p := newPage(t)
	for _, entry := range toolkits.Describe().Toolkits {
		options := map[string]any{}
		for _, option := range entry.Options {
			if option.Name == "all" {
				options["all"] = true
			}
		}
		encoded, _ := json.Marshal(options)
		advice := p.ask("lint", fmt.Sprintf(`{"project":{"version":1,%s}}`, using(fmt.Sprintf(`{"toolkit":%q,"options":%s}`, entry.Name, encoded))))
		if findings := advice.Get("findings").Raw; findings != "[]" || advice.Get("tokens").Int() == 0 {
			t.Errorf("%s costs %s tokens and draws %s", entry.Name, advice.Get("tokens"), findings)
		}
	}
}
