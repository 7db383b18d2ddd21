package agentsyaml

import (
	_ "embed"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"loupe/internal/jsonutil"
)

//go:embed testdata/crew.yaml
var sample string

// expect compares parts of what a file is read as, by their gjson paths.
func expect(t *testing.T, text string, parts map[string]string) {
	t.Helper()
	read := jsonutil.Must(Read([]byte(text)))
	for path, want := range parts {
		if got := gjson.GetBytes(read, path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	expect(t, sample, map[string]string{"agent.tasks.#.member": `["counter","writer"]`, "diagnostics": `[]`})
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, saved := range []string{
		"\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), wide, "```yaml\n" + sample + "```\n", strings.ReplaceAll(sample, ": ", ":\u00a0"),
	} {
		if got := Read([]byte(saved)); !reflect.DeepEqual(got, Read([]byte(sample))) {
			t.Errorf("%q is read as %+v", saved, got)
		}
	}
}

func TestRolesAnchorsATasksOwnToolsAndAnAgentWithoutTasks(t *testing.T) {
	expect(t, `input: 1.10
topic: unused
roles:
  a: &base
    <<: *base
    backstory: Looks things up.
    tools: ["", duckduckgo]
  b:
    <<: *base
    tasks:
      a: {description: Add., tools: CalculatorTools, context: []}
`, map[string]string{
		"prompt": `"1.10"`, "diagnostics": `[]`,
		"agent.members.#.name":  `["a","b","b (a)"]`,
		"agent.members.#.tools": `[["duckduckgo"],["duckduckgo"],["CalculatorTools"]]`,
		"agent.tasks":           `[{"name":"a","member":"a","description":"Looks things up."},{"name":"a 2","member":"b (a)","description":"Add.","context":[]}]`,
	})
}

func TestAHierarchicalProcessIsATeamThatTheModelLeads(t *testing.T) {
	expect(t, "process: hierarchical\n"+sample, map[string]string{
		"agent.dependencies": `{"topic":"herons"}`, "agent.members.#.name": `["counter","writer"]`, "agent.tasks": ``,
		"agent.instructions.1": `"For counter: Count the {topic}. Expected output: A number."`,
	})
}

func TestEachFaultIsNamedAtItsLine(t *testing.T) {
	for _, c := range []struct{ right, wrong, want string }{
		{"    goal:", "\tgoal:", "6: Tabs are not allowed"},
		{"    tools:", "   tools:", "8: This is not valid YAML"},
		{"Count well", `"Count well`, "6: This is not valid YAML"},
		{"A number.", "A number: one.", "13: This is not valid YAML"},
		{"[count]", "[cuont]", "19: context names cuont"},
		{"Count the {topic}.", "{topic}", "12: description must be text"},
		{"description: Report on {topic}.", "", "17: The task report needs a description"},
		{"goal:", "gaol:", "6: gaol is not read"},
		{"  writer:", "  counter:", "14: Map keys must be unique"},
		{"framework: crewai", "process: workflow", "1: process must be sequential or hierarchical"},
		{"You write briefly.", "*style", "15: There is no anchor named style"},
		{"agents:", "---\nagents:", "3: A second document starts here"},
		{"herons", "h\xe9rons", "0: The file is not UTF-8"},
		{"herons", strings.Repeat("a", maxBytes), "0: The file is larger than the limit"},
		{sample, "", "1: The file names no agents"},
	} {
		faults := Read([]byte(strings.Replace(sample, c.right, c.wrong, 1))).Diagnostics
		if len(faults) != 1 || !strings.HasPrefix(fmt.Sprint(faults[0].Line, ": ", faults[0].Message), c.want) {
			t.Errorf("%.40q gives %v, want %s", c.wrong, faults, c.want)
		}
	}
}
