package tool_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"loupe/core/tool"
)

func provide(t *testing.T, provider tool.Provider, scope tool.Scope) (tools []tool.Tool, warnings string) {
	t.Helper()
	scope.Warn = func(message string) { warnings += message }
	tools, err := provider.Provide(t.Context(), scope)
	if err != nil {
		t.Fatal(err)
	}
	return tools, warnings
}

func TestToolkitOptions(t *testing.T) {
	kit := tool.Toolkit{Name: "Kit", Tools: []tool.Tool{{Name: "ask"}, {Name: "away", Options: tool.Options{CacheTTL: 5}}, {Name: "both"}, {Name: "unlisted"}}}
	kit.ToolkitOptions = tool.ToolkitOptions{
		IncludeTools: []string{"away", "ask", "both", "asl"}, ExcludeTools: []string{"both"},
		RequiresConfirmationTools: []string{"ask"}, ShowResultTools: []string{"ask"},
		ExternalExecutionRequiredTools: []string{"away"}, StopAfterToolCallTools: []string{"away"},
		Instructions: "Not added.", CacheResults: true, CacheTTL: 60, CacheDir: "d",
	}
	got, warnings := provide(t, kit, tool.Scope{})
	if want := []tool.Tool{
		{Name: "ask", Toolkit: "Kit", Options: tool.Options{RequiresConfirmation: true, ShowResult: true, CacheResults: true, CacheTTL: 60, CacheDir: "d"}},
		{Name: "away", Toolkit: "Kit", Options: tool.Options{ExternalExecution: true, StopAfterToolCall: true, CacheResults: true, CacheTTL: 5, CacheDir: "d"}},
	}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if !strings.HasPrefix(warnings, `The toolkit Kit has no tool "asl". Nearest: ask`) {
		t.Errorf("warned %q", warnings)
	}
	if got, err := kit.Provide(t.Context(), tool.Scope{}); err != nil || len(got) != 2 {
		t.Errorf("with nobody to warn, got %v, %v", got, err)
	}
}

func TestResolverSteps(t *testing.T) {
	listings := 0
	resolver := tool.Resolver{
		Registry: tool.Catalog{"first": tool.Name("r")},
		BuiltIn:  tool.Catalog{"first": tool.Name("b"), "second": tool.Name("b")},
		External: func(context.Context) (tool.Catalog, error) {
			listings++
			return tool.Catalog{"second": tool.Name("e"), "third": tool.Name("e")}, nil
		},
	}
	for name, want := range map[string]string{"first": "r registry", "second": "b built-in", "third": "e external"} {
		if found, step, err := resolver.Resolve(t.Context(), name); err != nil || fmt.Sprintf("%v %v", found, step) != want {
			t.Errorf("%s: got %v from %s, %v", name, found, step, err)
		}
	}
	if listings != 1 {
		t.Errorf("the external tools were listed %d times", listings)
	}
	if tools, warnings := provide(t, tool.Name("third2"), tool.Scope{Resolver: resolver}); tools != nil || !strings.Contains(warnings, "Nearest: third") {
		t.Errorf("got %v and warned %q", tools, warnings)
	}
	resolver.External = func(context.Context) (tool.Catalog, error) { return nil, errors.New("offline") }
	if _, warnings := provide(t, tool.Name("third"), tool.Scope{Resolver: resolver}); !strings.Contains(warnings, "offline") {
		t.Errorf("warned %q", warnings)
	}
}

func TestFactoryCacheKeys(t *testing.T) {
	byRun := func(_ context.Context, run *tool.RunContext) (string, error) { return run.RunID, nil }
	for _, c := range []struct {
		name    string
		factory *tool.Factory
		runs    []tool.RunContext
		want    string // for each run, which making it got
	}{
		{"user before session", &tool.Factory{}, []tool.RunContext{{UserID: "a", SessionID: "1"}, {UserID: "b", SessionID: "1"}, {UserID: "a", SessionID: "2"}}, "121"},
		{"session", &tool.Factory{}, []tool.RunContext{{SessionID: "a"}, {UserID: "a"}, {SessionID: "a"}}, "121"},
		{"no key", &tool.Factory{}, []tool.RunContext{{}, {}}, "12"},
		{"custom before user", &tool.Factory{CacheKey: byRun}, []tool.RunContext{{RunID: "x", UserID: "a"}, {RunID: "y", UserID: "a"}, {RunID: "x", UserID: "b"}}, "121"},
		{"empty custom key", &tool.Factory{CacheKey: byRun}, []tool.RunContext{{UserID: "a"}, {UserID: "b"}, {UserID: "a"}}, "121"},
		{"no cache", &tool.Factory{CacheKey: byRun, NoCache: true}, []tool.RunContext{{RunID: "x"}, {RunID: "x"}}, "12"},
	} {
		made, got := 0, ""
		c.factory.Make = func(context.Context, *tool.RunContext) (tool.Provider, error) {
			made++
			return tool.Tool{Name: fmt.Sprint(made)}, nil
		}
		for _, run := range c.runs {
			tools, _ := provide(t, c.factory, tool.Scope{Run: &run})
			got += tools[0].Name
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestFactoryFailureIsNotKept(t *testing.T) {
	failure := errors.New("no database")
	factory := &tool.Factory{Make: func(context.Context, *tool.RunContext) (tool.Provider, error) { return nil, failure }}
	scope := tool.Scope{Run: &tool.RunContext{UserID: "a"}}
	if _, err := factory.Provide(t.Context(), scope); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	failure = nil
	if tools, _ := provide(t, factory, scope); tools != nil {
		t.Errorf("got %v from a factory that made nothing", tools)
	}
}

func TestAFactoryForgetsTheKeysThatWereUsedLongestAgo(t *testing.T) {
	made := map[string]int{}
	factory := &tool.Factory{Make: func(_ context.Context, run *tool.RunContext) (tool.Provider, error) {
		made[run.UserID]++
		return tool.List{}, nil
	}}
	for i := range 1025 {
		for _, user := range []string{"regular", strconv.Itoa(i % 1024)} {
			if _, err := factory.Provide(t.Context(), tool.Scope{Run: &tool.RunContext{UserID: user}}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if made["regular"] != 1 || made["0"] != 2 {
		t.Errorf("made %d for the regular user, and %d for the first of the others", made["regular"], made["0"])
	}
}
