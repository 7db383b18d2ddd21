package agent_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"loupe/core/agent"
	"loupe/core/tool"
)

func hits(t *testing.T, a *agent.Agent, in ...agent.Input) (cached []bool) {
	t.Helper()
	for _, outcome := range eventsOf[*agent.ToolCallCompleted](run(t, a, in...).Log) {
		cached = append(cached, outcome.Cached)
	}
	return cached
}

var cached = tool.Options{CacheResults: true}

func TestCacheKeyIsTheCanonicalArguments(t *testing.T) {
	fail := with(fn("fail", func() error { return errors.New("no") }), cached)
	a, model := scripted(tool.List{with(add, cached), fail},
		turn{addCall}, turn{`add {"b":2, "a":"1"}`}, turn{`add {"a":2,"b":1}`}, turn{`fail`}, turn{`fail`})
	same(t, hits(t, a), []bool{false, true, false, false, false})
	same(t, model.results()[:3], []string{"3", "3", "3"})
}

func TestCacheKeepsUsersApartWhereContextIsInjected(t *testing.T) {
	whoami := with(fn("whoami", func(run *tool.RunContext) string { return run.UserID }), cached)
	a, _ := scripted(tool.List{with(add, cached), whoami}, turn{addCall}, turn{`whoami`})
	same(t, hits(t, a, agent.Input{UserID: "ann"}), []bool{false, false})
	same(t, hits(t, a, agent.Input{UserID: "bob"}), []bool{true, false})
	same(t, hits(t, a, agent.Input{UserID: "ann", SessionID: "2"}), []bool{true, false})
	same(t, hits(t, a, agent.Input{UserID: "ann"}), []bool{true, true})
}

func TestCacheTTL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for ttl, life := range map[float64]time.Duration{0: time.Hour, 60: time.Minute} {
			a, _ := scripted(tool.List{with(add, tool.Options{CacheResults: true, CacheTTL: ttl})}, turn{addCall})
			run(t, a)
			time.Sleep(life - time.Second)
			same(t, hits(t, a), []bool{true})
			time.Sleep(time.Second)
			same(t, hits(t, a), []bool{false})
		}
	})
}

func TestCacheDirOutlivesTheAgent(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	fresh := func(revision string) *agent.Agent {
		kept := with(add, tool.Options{CacheResults: true, CacheDir: dir})
		kept.Revision = revision
		a, _ := scripted(tool.List{kept}, turn{addCall})
		return a
	}
	same(t, [][]bool{hits(t, fresh("1")), hits(t, fresh("1")), hits(t, fresh("2"))}, [][]bool{{false}, {true}, {false}})
}

// The name and content of this file are as the first release wrote them. Never change them.
func TestCacheEntryVersion1(t *testing.T) {
	const name, entry = "b138569d8282085b83ee1810c527e911ef5eb8d3d4b77ca22eb6b698c4c0df6f.json", `{"version":1,"time":946684800000,"text":"{\"sum\":33}","is_json":true}`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(entry), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) { // whose clock starts at the entry's time
		a, model := scripted(tool.List{with(add, tool.Options{CacheResults: true, CacheDir: dir})}, turn{addCall})
		run(t, a)
		same(t, model.results(), []string{`{"sum":33}`})
	})
}

type brokenCache struct{}

func (brokenCache) Get(context.Context, string, string) ([]byte, error) {
	return nil, errors.New("locked")
}
func (brokenCache) Put(context.Context, string, string, []byte) error { return errors.New("full") }

func TestABrokenCacheIsOnlyNoticed(t *testing.T) {
	a, model := scripted(tool.List{with(add, cached)}, turn{addCall})
	a.Cache = brokenCache{}
	mentions(t, notices(run(t, a).Log), "locked", "full")
	same(t, model.results(), []string{"3"})
}

func TestACachedResultFollowsWhatItRead(t *testing.T) {
	files := "ann's"
	byHand := tool.Tool{
		Name: "role", Options: cached,
		Reads: func(context.Context) (string, error) { return files, nil },
		Run: func(_ context.Context, call *tool.Call) (any, error) {
			return call.RunContext().SessionState["role"], nil
		},
	}
	a, model := scripted(tool.List{byHand}, turn{`role`})
	as := func(role string) agent.Input { return agent.Input{SessionState: map[string]any{"role": role}} }
	same(t, [][]bool{hits(t, a, as("admin")), hits(t, a, as("admin")), hits(t, a, as("guest"))}, [][]bool{{false}, {true}, {false}})
	same(t, model.results(), []string{"guest"})
	files = "bob's"
	same(t, hits(t, a, as("guest")), []bool{false})
}

func TestACallThatChangesTheSessionIsNotCached(t *testing.T) {
	a, _ := scripted(tool.List{with(fn("sign_in", func(run *tool.RunContext) { run.SessionState["in"] = true }), cached)}, turn{`sign_in`})
	run(t, a)
	same(t, sessionOf(t, run(t, a).Log).State, map[string]any{"in": true})
}

func TestAFactorysToolsAreCachedForTheirUserAlone(t *testing.T) {
	a, model := scripted(tool.List{&tool.Factory{Make: func(_ context.Context, run *tool.RunContext) (tool.Provider, error) {
		return with(fn("mine", func() string { return run.UserID }), cached), nil
	}}}, turn{`mine`})
	run(t, a, agent.Input{UserID: "ann"})
	run(t, a, agent.Input{UserID: "bob"})
	same(t, model.results(), []string{"bob"})
}
