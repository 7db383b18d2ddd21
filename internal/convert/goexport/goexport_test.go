package goexport_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/format"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/runner/protocol"
	"loupe/internal/service"
	"loupe/internal/source/golang/gointerp"
	"loupe/internal/source/toolkits"
)

const key = "sk-test-0123456789abcdefghij"

// playground is an engine with its runners in this process.
type playground struct {
	host.Host // what these tests never need
	engine    *service.Service
}

func newPlayground() *playground {
	return &playground{engine: service.New(service.Engine(), service.Workbench())}
}

func (*playground) Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	return fetch.Default(ctx, request)
}
func (*playground) ListFiles(context.Context) ([]host.FileInfo, error)  { return nil, nil }
func (*playground) Get(context.Context, string, string) ([]byte, error) { return nil, nil }
func (*playground) Put(context.Context, string, string, []byte) error   { return nil }

func (*playground) StartRunner(_ context.Context, language string, receive func([]byte)) (host.Runner, error) {
	if language == "go" {
		return runner(gointerp.NewServer(receive).Receive), nil
	}
	return runner(toolkits.NewServer(receive, func(string, int, int) {}).Receive), nil
}

type runner func([]byte)

func (r runner) Send(message []byte) { r(message) }
func (runner) Kill()                 {}

// ask returns the engine's answer and the events of a run. More is further members of the request.
func (p *playground) ask(t *testing.T, method, project, more string) (answer gjson.Result, events []string) {
	params := fmt.Sprintf(`{"project":%s,"options":{"apiKey":%q,"relay":true,"headers":{"X-Team":%[2]q}}%s}`, project, key, more)
	return gjson.ParseBytes(p.engine.Handle(host.With(t.Context(), p), method, []byte(params), func(list []byte, _ bool) {
		for _, event := range gjson.ParseBytes(list).Array() {
			events = append(events, event.Raw)
		}
	})), events
}

// endpoint makes the scripted calls of each turn, and after them answers "Done.".
type endpoint struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
}

func serve(t *testing.T, turns ...[]string) *endpoint {
	e := &endpoint{}
	e.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		message := `{"content":"Done."}`
		if turn := len(e.requests); turn < len(turns) {
			var calls []string
			for i, call := range turns[turn] {
				name, arguments, _ := strings.Cut(call, " ")
				calls = append(calls, fmt.Sprintf(`{"id":"c%d%d","type":"function","function":{"name":%q,"arguments":%q}}`, turn, i, name, arguments))
			}
			message = `{"tool_calls":[` + strings.Join(calls, ",") + `]}`
		}
		body, _ := io.ReadAll(r.Body)
		e.requests = append(e.requests, fmt.Sprintln(r.URL, r.Header.Get("Authorization"), r.Header.Get("X-Team"), string(body)))
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"message":%s,"finish_reason":"stop"}]}`, message)
	}))
	t.Cleanup(e.Close)
	return e
}

func (e *endpoint) take() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer func() { e.requests = nil }()
	return e.requests
}

func projectOf(code, baseURL, rest string) string {
	source, _ := json.Marshal(code)
	return fmt.Sprintf(`{"version":1,"source":{"language":"go","code":%s},"model":{"base_url":%q,"id":"m"},"prompt":"Go \"on\".",%s}`, source, baseURL, rest)
}

// runExported builds the project's program from the module cache alone, and runs it with input at its terminal.
func runExported(t *testing.T, project, input string) {
	answer, _ := newPlayground().ask(t, "export", project, "")
	if failure := answer.Get("error").Str; failure != "" || strings.Contains(answer.Raw, key) {
		t.Fatal(cmp.Or(failure, "the key was exported"))
	}
	dir := t.TempDir()
	checkout, _ := filepath.Abs("../../..")
	sums, _ := os.ReadFile(filepath.Join(checkout, "go.sum"))
	files := map[string]string{"go.sum": string(sums)}
	for _, file := range answer.Get("result.files").Array() {
		files[file.Get("name").Str] = file.Get("text").Str
	}
	// In place of go mod tidy, which would also fetch what the dependencies' own tests need.
	module, _ := os.ReadFile(filepath.Join(checkout, "go.mod"))
	_, requirements, _ := strings.Cut(string(module), "require")
	files["go.mod"] += "require" + requirements
	for name, text := range files {
		if formatted, err := format.Source([]byte(text)); strings.HasSuffix(name, ".go") && string(formatted) != text {
			t.Errorf("%s is not formatted (%v):\n%s", name, err, text)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	run := func(dir, program string, arguments ...string) {
		command := exec.CommandContext(t.Context(), program, arguments...)
		command.Dir, command.Stdin = dir, strings.NewReader(input)
		command.Env = append(os.Environ(), "GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "LLM_API_KEY="+key, "LLM_X_TEAM="+key)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s\n%s", err, output, files["main.go"])
		}
	}
	run(dir, "go", "mod", "edit", "-replace", "loupe="+checkout)
	run(dir, "go", "list", "-deps") // the module is whole, and imports nothing internal
	// Built from the checkout it shares this test's compiled packages, which its own module would compile anew.
	sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	program := filepath.Join(dir, "agent.exe")
	run(checkout, "go", append([]string{"build", "-ldflags=-s -w", "-o", program}, sources...)...)
	run(dir, program)
}

func sameRequests(t *testing.T, want, got []string, count int, holding ...string) {
	t.Helper()
	if len(want) != count || !slices.Equal(got, want) {
		t.Fatalf("the playground sent\n%s\nand the program\n%s", want, got)
	}
	for _, text := range holding {
		if !strings.Contains(strings.Join(got, ""), text) {
			t.Errorf("%s is not in %s", text, got)
		}
	}
}

func TestAProgramSendsWhatThePlaygroundSends(t *testing.T) {
	t.Parallel()
	code, _ := os.ReadFile("testdata/shop.go.txt")
	model := serve(t,
		[]string{`price {"item":"tea","size":"small"}`, `price {"item":"gold","size":"large"}`, `price {"item":"tea","size":"vast"}`},
		[]string{`stow {"item":"tea"}`, `tide {}`, `add {"a":1,"b":2}`},
		[]string{`delegate_task_to_member {"member_id":"till","task":"Refund it."}`},
		[]string{`refund {"order":9007199254740993}`},
		[]string{`berth {}`},
	)
	project := projectOf(string(code), model.URL+"/v1", `"user_id":"u1","session_state":{"till":9007199254740993},
		"imported_tools":[
			{"name":"tide","description":"Two\nlines {","parameters":"{\"properties\":{\"2\":{\"maximum\":9223372036854775807},\"1\":{\"title\":\"`+"`"+`<\"}}}","result":"high"},
			{"name":"berth"},{"name":"2-unwanted"}],
		"agent":{"description":"You sell.","instructions":["Use till {till}.","Sizes: {sizes}"],"temperature":0,"max_tokens":50,"tool_choice":"required",
			"extra_body":{"seed":1,"stream_options":null},"dependencies":{"region":"north","sizes":[2,9007199254740993,null,{"a":"b\nc"}]},"tool_timeout_seconds":20.5,"tool_call_limit":9,
			"read_chat_history":true,"knowledge":["notes"],"exclude_tools":["2-unwanted"],
			"tools":[{"toolkit":"CalculatorTools","options":{"include_tools":["add"]}},{"toolkit":"YFinanceTools","options":{"all":true}}],
			"tool_options":{"put":{"name":"stow"},"price":{"strict":false}},
			"members":[{"name":"Till","role":"Refunds","tools":["berth"],"tools_factory":"run","callable_tools_cache_key":"byUser","knowledge_factory":"shelf"}]}`)

	page := newPlayground()
	_, events := page.ask(t, "run", project, "")
	for _, decision := range []string{`{"approve":true}`, `{"result":"B7"}`} {
		id := gjson.Get(events[len(events)-1], "pending.0.call_id").Str
		_, more := page.ask(t, "resume", project, fmt.Sprintf(`,"events":[%s],"decisions":{%q:%s}`, strings.Join(events, ","), id, decision))
		events = append(events, more...)
	}
	want := model.take()
	runExported(t, project, "y\nB7\n")
	sameRequests(t, want, model.take(), 7, "TEA SMALL FOR U1 IN NORTH, says Ada", "not for sale", "Today only.", "Fill the cart.", "[2,9007199254740993,null,",
		`"HIGH"`, `"B7"`, `"content":"9007199254740993"`, "9223372036854775807", "get_top_hackernews_stories")
}

func TestEveryToolkitIsCarriedIntoTasks(t *testing.T) {
	t.Parallel()
	model := serve(t)
	var members, tasks []string
	for _, name := range protocol.BuiltInNames {
		members = append(members, fmt.Sprintf(`{"name":%q,"tools":[%[1]q]}`, name))
		tasks = append(tasks, fmt.Sprintf(`{"member":%q,"description":"Do {topic}.","context":[]}`, name))
	}
	members = append(members, `{"name":"Idle","tools":["elsewhere",{"toolkit":"SerperDevTool","options":{"save_file":true,"SERPER_API_KEY":"`+key+`"}}]}`)
	project := projectOf("", model.URL, fmt.Sprintf(`"sample_data":true,"mcp_servers":[{"name":"harbour","url":%q}],"agent":{"members":[%s],"tasks":[%s]}`,
		model.URL+"/mcp?key="+key, strings.Join(members, ","), strings.Join(tasks, ",")))
	newPlayground().ask(t, "run", project, "")
	want := model.take()
	runExported(t, project, "")
	sameRequests(t, want, model.take(), len(protocol.BuiltInNames))
}

func TestWhatCannotBeCarriedIsNamed(t *testing.T) {
	const hooked = `"agent":{"tool_hooks":["guard"]}`
	for project, want := range map[string]string{
		`{"version":1}`: "The demo model exists only in the page",
		`{"version":1,"source":{"language":"python","code":"pass"}}`:        "Only a project whose source is Go",
		projectOf("func A(", "", hooked):                                    "line 1",
		projectOf("", "", hooked):                                           "is not one of its functions",
		projectOf("func guard(int) {}", "", hooked):                         "guard cannot be a tool hook, which is given no int",
		projectOf("func len() {}", "", `"user_id":""`):                      "it declares len",
		projectOf("", "https://h.example/v1?k="+key, `"user_id":""`):        "Any key in the base URL is left out",
		projectOf("", "https://h.example/v1&key="+key, `"user_id":""`):      "Any key in the base URL is left out",
		`{"version":1,"model":{"api":"manual"}}`:                            "as does one that you play",
		projectOf("", "", `"agent":{"tools":["nothing"]}`):                  "is not the name of a tool",
		projectOf("", "", `"agent":{"colour":1}`):                           "agent.colour is not a setting",
		projectOf("", "", `"imported_tools":[{"name":"a","parameters":7}]`): "The imported tool a: its parameters must be a JSON object",
	} {
		answer, _ := newPlayground().ask(t, "export", project, "")
		if said := answer.Get("error").Str + answer.Get("result.notes").Raw; !strings.Contains(said, want) || strings.Contains(answer.Raw, key) {
			t.Errorf("%s gives %s, want %s", project, said, want)
		}
	}
}
