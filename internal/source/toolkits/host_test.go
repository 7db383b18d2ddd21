package toolkits_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/service"
	"loupe/internal/source/toolkits"
	"loupe/internal/source/toolkits/mcpclient"
	"loupe/internal/source/toolkits/server"
)

// page is a host that joins an engine to the toolkits' server in this process.
type page struct {
	host.Host // what these tests never need
	t         *testing.T
	engine    *service.Service
	// web answers tools. If it is nil, no origin is allowed.
	web fetch.Func
	// replies are the model's next messages. After them it says that it is done.
	replies []string

	mu       sync.Mutex
	files    map[string][]byte
	started  []string
	fetched  []fetch.Request
	reads    int
	progress []int
}

func newPage(t *testing.T) *page {
	return &page{t: t, engine: service.New(service.Engine()), files: map[string][]byte{}}
}

func (p *page) ask(method, params string) gjson.Result {
	p.t.Helper()
	answer := gjson.ParseBytes(p.engine.Handle(host.With(p.t.Context(), p), method, []byte(params), nil))
	if failure := answer.Get("error"); failure.Exists() {
		p.t.Fatal(failure.Str)
	}
	return answer.Get("result")
}

// describe takes the members of a project and of the options, and returns the tools' names and the diagnostics.
func (p *page) describe(project, options string) (names, diagnostics string) {
	p.t.Helper()
	found := p.ask("describe", fmt.Sprintf(`{"project":{"version":1,%s},"options":{%s}}`, project, options))
	var lines, tools []string
	for _, diagnostic := range found.Get("diagnostics").Array() {
		lines = append(lines, diagnostic.Get("severity").Str+": "+diagnostic.Get("message").Str)
	}
	for _, name := range found.Get("tools.#.function.name").Array() {
		tools = append(tools, name.Str)
	}
	return strings.Join(tools, " "), strings.Join(lines, "\n")
}

// call returns the result or the error.
func (p *page) call(project, options, name, arguments string) string {
	p.t.Helper()
	quoted, _ := json.Marshal(arguments)
	found := p.ask("call", fmt.Sprintf(`{"project":{"version":1,%s},"options":{%s},"name":%q,"arguments":%s}`, project, options, name, quoted))
	return found.Get("result").Str + found.Get("error").Str
}

// run starts a run, or resumes one if more has the events and decisions, and returns the new events.
func (p *page) run(project, more string) gjson.Result {
	var events []string
	params := `{"project":{"version":1,"prompt":"Go.","model":{"base_url":"http://model.test","id":"m"},` + project + "}" + more + "}"
	p.engine.Handle(host.With(p.t.Context(), p), map[bool]string{true: "run", false: "resume"}[more == ""], []byte(params), func(batch []byte, _ bool) {
		for _, event := range gjson.ParseBytes(batch).Array() {
			events = append(events, event.Raw)
		}
	})
	return gjson.Parse("[" + strings.Join(events, ",") + "]")
}

func calling(name, arguments string) string {
	return fmt.Sprintf(`{"tool_calls":[{"id":%q,"function":{"name":%[1]q,"arguments":%q}}]}`, name, arguments)
}

func (p *page) Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	message := `{"content":"Done."}`
	if len(p.replies) > 0 {
		message, p.replies = p.replies[0], p.replies[1:]
	}
	return answering(200, `{"choices":[{"finish_reason":"stop","message":`+message+`}]}`)(ctx, request)
}

func (p *page) Permit(context.Context, string) error {
	if p.web == nil {
		return errors.New("the user has not allowed it")
	}
	return nil
}

func (p *page) FetchForTool(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	p.mu.Lock()
	p.fetched = append(p.fetched, request)
	p.mu.Unlock()
	return p.web(ctx, request)
}

func answering(status int, body string) fetch.Func {
	return func(context.Context, fetch.Request) (*fetch.Response, error) {
		return &fetch.Response{Status: status, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

func (p *page) ListFiles(context.Context) (files []host.FileInfo, _ error) {
	for path, data := range p.files {
		files = append(files, host.FileInfo{Path: path, Size: int64(len(data))})
	}
	return files, nil
}

func (p *page) ReadFile(_ context.Context, path string) ([]byte, error) {
	p.reads++
	if data, found := p.files[path]; found {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func (p *page) WriteFile(_ context.Context, path string, data []byte) error {
	p.files[path] = data
	return nil
}

func (p *page) RemoveFile(_ context.Context, path string) error {
	delete(p.files, path)
	return nil
}

func (p *page) StartRunner(_ context.Context, name string, receive func([]byte)) (host.Runner, error) {
	p.started = append(p.started, name)
	if name == "mcp" {
		return connection{mcpclient.NewServer(receive)}, nil
	}
	return connection{toolkits.NewServer(receive, func(_ string, done, _ int) { p.progress = append(p.progress, done) })}, nil
}

type connection struct{ *server.Server }

func (c connection) Send(message []byte) { c.Receive(message) }
func (connection) Kill()                 {}

func using(tools string) string { return `"agent":{"tools":[` + tools + `]}` }

func mentions(t *testing.T, got string, parts ...string) {
	t.Helper()
	if slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got, part) }) {
		t.Errorf("got %.600q, want it to hold %q", got, parts)
	}
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
