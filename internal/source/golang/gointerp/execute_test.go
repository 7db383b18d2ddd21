package gointerp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/internal/jsonutil"
	"loupe/internal/mcptext"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// execute returns what a program for an SDK declares, and what it printed meanwhile.
func (e *engine) execute(code string, outputTypes ...string) (declared protocol.Declaration, printed string) {
	e.t.Helper()
	invocation := protocol.Invocation{Task: int(e.lastTask.Add(1)), Role: protocol.TopLevel, Execution: &protocol.Execution{Code: code, OutputTypes: outputTypes}}
	var outcome protocol.Outcome
	if err := errors.Join(e.Call(e.t.Context(), "invoke", invocation, &outcome), outcome.Failure.Err()); err != nil {
		e.t.Fatal(err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return outcome.Declared.Declaration, e.printed[invocation.Task]
}

func fixture(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// exchange is a call and its result or error.
type exchange struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Result    string          `json:"result,omitempty"`
	Error     string          `json:"error,omitempty"`
}

// behaviour is what a real SDK makes of a file.
type behaviour struct {
	Tools []schema.Function `json:"tools"`
	Calls []exchange        `json:"calls"`
}

// expectBehaviour returns the declaration, for what the SDK has no say in.
func expectBehaviour(t *testing.T, code string, want behaviour) protocol.Declaration {
	t.Helper()
	e := startEngine(t, nil)
	declared, printed := e.execute(code)
	if declared.Diagnostics != nil || printed != "" || len(declared.Tools) != len(want.Tools) {
		t.Fatalf("it printed %q and declared %d tools of %d, with %v", printed, len(declared.Tools), len(want.Tools), declared.Diagnostics)
	}
	for _, got := range declared.Tools {
		same := func(function schema.Function) bool {
			return reflect.DeepEqual(gjson.ParseBytes(jsonutil.Must(function)).Value(), gjson.ParseBytes(jsonutil.Must(got.Definition)).Value())
		}
		if !slices.ContainsFunc(want.Tools, same) {
			t.Errorf("the SDK has no tool %s, but %s", jsonutil.Must(got.Definition), jsonutil.Must(want.Tools))
		}
	}
	for _, call := range want.Calls {
		result, _, err := e.tool(call.Tool, string(call.Arguments))
		if failure := cmp.Or(err, errors.New("")).Error(); result != call.Result || failure != call.Error {
			t.Errorf("got %q, %v; the SDK gives %s", result, err, jsonutil.Must(call))
		}
	}
	return declared
}

func TestAnMCPServerBehavesAsWhenItIsCompiled(t *testing.T) {
	t.Parallel()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command("go", "run", "./testdata/mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var compiled behaviour
	for listed, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		compiled.Tools = append(compiled.Tools, schema.Function{Name: listed.Name, Description: listed.Description, Parameters: jsonutil.Must(listed.InputSchema)})
	}
	for _, written := range []string{
		`search {"cursor":null,"words":["Old"]}`, `search {"words":[]}`,
		`lend {"title":"Odes"}`, `lend {"title":"Odes","weeks":9}`, `lend {"title":"Odes","weeks":0}`,
		`greet {"name":"Ann"}`, `greet {"name":"Bo"}`, `hours_hall {}`, `hours_archive {}`, `echo {"n":9007199254740993}`,
	} {
		name, arguments, _ := strings.Cut(written, " ")
		call := exchange{Tool: name, Arguments: json.RawMessage(arguments)}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: call.Arguments})
		if err != nil {
			t.Fatal(err)
		}
		if call.Result = mcptext.Of(result); result.IsError {
			call.Result, call.Error = "", call.Result
		}
		compiled.Calls = append(compiled.Calls, call)
	}
	declared := expectBehaviour(t, fixture(t, "mcp/main.go"), compiled)
	if search := declared.Tools[slices.IndexFunc(declared.Tools, func(d protocol.DeclaredTool) bool { return d.Function == "search" })]; search.DocAt.Line != search.NameAt.Line || len(search.Signature.Params) != 8 {
		t.Errorf("search is not linked to its source: %+v", search)
	}
}

// ADK is too large to compile here, so real.json holds what ADK 2.2.0 made of the file.
func TestAnADKAgentsToolsBehaveAsWhenTheyAreCompiled(t *testing.T) {
	t.Parallel()
	var compiled behaviour
	if err := json.Unmarshal([]byte(fixture(t, "adk/real.json")), &compiled); err != nil {
		t.Fatal(err)
	}
	code := fixture(t, "adk/main.go")
	for _, code := range []string{code, strings.NewReplacer("adk/v2", "adk", "agent.Context", "tool.Context").Replace(code)} {
		if got := string(expectBehaviour(t, code, compiled).Agent["instructions"]); got != `"You run a bakery. Be brief."` {
			t.Errorf("the instructions are %s", got)
		}
	}
}

// Both have their imports on line 1.
const (
	forMCP = `import ("context"; "database/sql"; "errors"; "fmt"; "log"; "net/http"; "os"; "github.com/modelcontextprotocol/go-sdk/mcp"; "github.com/redis/go-redis/v9"; "github.com/spf13/cobra")` +
		`; type In struct{ N int }; var server = mcp.NewServer(&mcp.Implementation{}, nil)` +
		`; func ok(context.Context, *mcp.CallToolRequest, In) (*mcp.CallToolResult, any, error) { return nil, "ok", nil }` + "\n"
	forADK = `import ("fmt"; "google.golang.org/adk/agent/llmagent"; "google.golang.org/adk/tool"; "google.golang.org/adk/tool/functiontool")` +
		`; type In struct{ N int }; func ok(tool.Context, In) (string, error) { return "ok", nil }` + "\n"
	addOK = `mcp.AddTool(server, &mcp.Tool{Name: "a"}, ok)`
)

func summary(declared protocol.Declaration) (text string) {
	for _, t := range declared.Tools {
		text += fmt.Sprintf("[%s@%d%s]", t.Function, t.Signature.Line, t.Options)
	}
	for _, d := range declared.Diagnostics {
		text += fmt.Sprintf(" %s at %d: %s", d.Severity, d.Line, d.Message)
	}
	return text
}

// One runner executes them all, as it does each version of a source that is being typed.
func TestWhatAProgramForAnSDKDeclares(t *testing.T) {
	t.Parallel()
	e := startEngine(t, nil)
	for name, c := range map[string]struct{ code, want string }{
		"main is not run":    {forMCP + `func main() { fmt.Println("hi"); ` + addOK + `; os.Exit(1) }`, "[a@2]$"},
		"order of source":    {forMCP + "func main() {\n" + strings.Replace(addOK, `"a"`, `"z"`, 1) + "\n" + addOK + "}", "[z@3][a@4]$"},
		"through run":        {forMCP + `func main() { log.Fatal(run()) }; func run() error { ` + addOK + `; return http.ListenAndServe("", nil) }`, "[a@2]$"},
		"in init":            {forMCP + `func init() { ` + addOK + ` }`, "[a@2]$"},
		"without main":       {forMCP + `func Register(s *mcp.Server, _ *sql.DB) { mcp.AddTool(s, &mcp.Tool{Name: "a"}, ok) }`, "[a@2]$"},
		"call commented out": {forMCP + `func main() { ` + addOK + ` }; func admin() { mcp.AddTool(server, &mcp.Tool{Name: "b"}, ok) }`, "[a@2]$"},
		"under a condition":  {forMCP + `func main() { if on := false; on { ` + addOK + `; redis.Ping() } else { mcp.AddTool(server, &mcp.Tool{Name: "b"}, ok) } }`, "[b@2]$"},
		"as a subcommand":    {forMCP + `func main() { switch os.Args[9] { case "serve": ` + addOK + `; server.Run(nil, nil); default: os.Exit(2) } }`, "[a@2]$"},
		"name with a dot":    {forMCP + `func main() { mcp.AddTool(server, &mcp.Tool{Name: "files.read"}, ok) }`, "[files_read@2]$"},
		"for each request":   {forMCP + `func main() { mcp.NewSSEHandler(func(*http.Request) *mcp.Server { ` + addOK + `; return server }, nil) }`, "[a@2]$"},
		"in a command":       {forMCP + `var root = &cobra.Command{Run: func(*cobra.Command, []string) { ` + addOK + ` }}; func main() { root.Execute() }`, "[a@2]$"},
		"handler alone":      {forADK + "// GetTime tells it.\nfunc GetTime(tool.Context, *In) (int, error) { return 0, nil }", "[ok@1][get_time@3]$"},
		"nothing":            {`import "google.golang.org/adk/tool"; var _ tool.Tool`, "warning at 0: The source imports an SDK"},

		"syntax error":       {forMCP + "func main() {", "error at 2"},
		"type error":         {forMCP + "func main() {\n" + addOK + "\nserver.Stop() }", "error at 4: server.Stop undefined"},
		"missing package":    {forMCP + `func main() { mcp.AddTool(server, &mcp.Tool{Name: redis.Nil}, ok) }`, "error at 1: the package github.com/redis/go-redis/v9 is not available"},
		"set from afar":      {forMCP + `var name string; func load() { name = redis.Get() }; func main() { load(); mcp.AddTool(server, &mcp.Tool{Name: name}, ok) }`, "error at 1: the package github.com/redis"},
		"call left out":      {forMCP + "func main() { " + addOK + "\nredis.Watch(server) }", "[a@2] warning at 3: This call is left out"},
		"setup fails":        {forMCP + `func main() { name, err := "a", errors.New("no key"); if err != nil { log.Fatal(err) }; mcp.AddTool(server, &mcp.Tool{Name: name}, ok) }`, "the code called log.Fatal: no key"},
		"nothing gives it":   {forMCP + `func Register(name string) { mcp.AddTool(server, &mcp.Tool{Name: name}, ok) }`, "Register needs a string"},
		"invopop's tag":      {strings.Replace(forMCP, "N int", "N int `jsonschema:\"minimum=1\"`", 1) + "func main() { " + addOK + " }", "error at 2: The SDK refuses the tool a: input schema"},
		"plain input":        {forADK + `var a, _ = functiontool.New(functiontool.Config{Name: "a"}, func(tool.Context, int) (int, error) { return 0, nil })`, "error at 2: The SDK refuses the tool a: its input must be"},
		"artifacts":          {forADK + "func b(ctx tool.Context, _ In) (any, error) {\nreturn ctx.Artifacts(), nil }", "Loupe has only the part of the SDK"},
		"computed prompt":    {forADK + `func main() { llmagent.New(llmagent.Config{Instruction: fmt.Sprint(1)}) }`, "warning at 2: The agent's Instruction is not sent"},
		"several agents":     {forADK + "var a, b = llmagent.Config{},\nllmagent.Config{}", "warning at 3: The source has 2 agents"},
		"confirmation":       {forADK + `var a, _ = functiontool.New(functiontool.Config{Name: "a", RequireConfirmation: true}, ok)`, `[a@2{"requires_confirmation":true}]$`},
		"confirmation later": {forADK + `func main() { c := functiontool.Config{Name: "a"}; guard(&c); functiontool.New(c, ok) }; func guard(c *functiontool.Config) { c.RequireConfirmation = true }`, `"requires_confirmation":true`},
		"provider":           {forADK + `var a, _ = functiontool.New(functiontool.Config{Name: "a", RequireConfirmationProvider: func(In) bool { return false }}, ok)`, `true}] hint at 2: Loupe asks before every call`},
		"asks by itself":     {forADK + "func b(ctx tool.Context, _ In) (any, error) {\nreturn nil, ctx.RequestConfirmation(\"\", nil) }", "error at 3: Loupe cannot apply RequestConfirmation"},
		"callback":           {forADK + "func main() { llmagent.New(llmagent.Config{\nBeforeToolCallbacks: check}) }", "error at 3: Loupe cannot apply BeforeToolCallbacks"},
		"elicitation":        {forMCP + "func ask(s *mcp.ServerSession) {\ns.Elicit(nil, nil) }", "error at 3: Loupe cannot apply Elicit"},
		"foreign middleware": {forMCP + "func main() { " + addOK + "; server.AddReceivingMiddleware(redis.Limit()) }", "error at 1: the package github.com/redis"},
		"made out of sight":  {forADK + `func main() { made := functiontool.New[In, string]; made(functiontool.Config{RequireConfirmation: true}, ok) }`, " warning at 0: The source imports an SDK"},
		"dot import":         {`import . "google.golang.org/adk/tool/functiontool"; var _ Config`, "error at 1: Loupe finds an SDK's calls by"},
		"directive":          {forMCP + "//loupe:tool requires_confirmation\nfunc main() { " + addOK + " }", "error at 2: This directive does nothing for a tool that an SDK defines"},
	} {
		declared, printed := e.execute(c.code)
		if got := summary(declared) + printed + "$"; !strings.Contains(got, c.want) || strings.HasSuffix(c.want, "$") && got != c.want {
			t.Errorf("%s: got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAnADKToolHasTheSession(t *testing.T) {
	t.Parallel()
	e := startEngine(t, map[string]rpc.Handler{"context": rpc.Handle(func(protocol.Task) (json.RawMessage, error) {
		return json.RawMessage(`{"user_id":"ann","session_state":{"seen":1},"agent":{}}`), nil
	})})
	e.execute(forADK + `func visit(ctx tool.Context, _ In) (string, error) {
	seen, _ := ctx.State().Get("seen")
	ctx.State().Set("seen", seen.(float64)+1)
	for key, value := range ctx.ReadonlyState().All() {
		ctx.Actions().SkipSummarization = true
		return fmt.Sprint(ctx.UserID(), " ", key, value), nil
	}
	return "", nil
}`)
	var outcome protocol.Outcome
	err := e.Call(t.Context(), "invoke", protocol.Invocation{Role: protocol.Tool, Function: "visit", Arguments: json.RawMessage(`{"N":1}`)}, &outcome)
	if want := (protocol.Failure{Kind: "stop", Message: `{"result":"ann seen2"}`}); err != nil || *outcome.Failure != want || string(outcome.Session.State) != `{"seen":2}` {
		t.Errorf("got %s, %v", jsonutil.Must(outcome), err)
	}
}

func TestEachMCPCallHasItsOwnOutputAndPanic(t *testing.T) {
	t.Parallel()
	e := startEngine(t, nil)
	e.execute(forMCP + `var meeting = make(chan bool)
func meet(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
	select { case meeting <- true: case <-meeting: }
	fmt.Print(in.N)
	panic(in.N)
}`)
	var calls sync.WaitGroup
	for _, n := range []string{"1", "2"} {
		calls.Go(func() {
			if _, printed, err := e.tool("meet", `{"N":`+n+`}`); printed != n || fmt.Sprint(err) != "panic at line 6: "+n {
				t.Errorf("call %s printed %q and gave %v", n, printed, err)
			}
		})
	}
	calls.Wait()
}

func TestAProgramForAnSDKKeepsItsHooks(t *testing.T) {
	t.Parallel()
	e := startEngine(t, nil)
	e.execute(forMCP + `func main() { ` + addOK + ` }; func closed(context.Context) error { return errors.New("closed today") }`)
	if _, _, err := e.invoke(protocol.Invocation{Role: protocol.PreHook, Function: "closed"}); fmt.Sprint(err) != "closed today" {
		t.Errorf("got %v", err)
	}
}

func TestATypeOfAProgramForAnSDKCanBeTheAnswer(t *testing.T) {
	t.Parallel()
	declared, _ := startEngine(t, nil).execute(forMCP, "In")
	if got := gjson.GetBytes(declared.Types["In"].Definition.Parameters, "properties.N.type").Str; got != "integer" {
		t.Errorf("got %s", jsonutil.Must(declared.Types))
	}
}

func TestASourceCanBeExecutedOnEveryKeystroke(t *testing.T) {
	t.Parallel()
	e, code := startEngine(t, nil), forMCP+"func main() { "+addOK+" }\ntype T int\n"
	for i := range 100 {
		code += fmt.Sprintf("func (T) M%d() {}\n", i)
	}
	for range 60 { // their methods are more than the interpreter has room for at once
		if declared, _ := e.execute(code + "func use() any { return T(0) }"); summary(declared) != "[a@2]" {
			t.Fatal(summary(declared))
		}
	}
}
