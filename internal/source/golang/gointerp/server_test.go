package gointerp

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

func TestCompileErrorsHaveTheirLines(t *testing.T) {
	t.Parallel()
	var got diag.List
	source := protocol.Source{Code: "import \"os/exec\"\n\nfunc A() int {\n\treturn strings.Count(\"a\", \"b\")\n}\n\nfunc B() int { return \"x\" }\n"}
	if err := startEngine(t, nil).Call(t.Context(), "check", source, &got); err != nil || len(got) != 3 {
		t.Fatalf("got %v, %v", got, err)
	}
	for i, want := range []string{"1:8 the package os/exec is not available", `4:9 undefined: strings; add import "strings"`, `7:23 cannot use "x"`} {
		if at := fmt.Sprintf("%d:%d %s", got[i].Line, got[i].Column, got[i].Message); !strings.HasPrefix(at, want) {
			t.Errorf("got %s, want %s", at, want)
		}
	}
}

func TestArgumentsAreBoundAsInCompiledGo(t *testing.T) {
	t.Parallel()
	e := running(t, `import "time"

type Node struct {
	ID       int64     "json:\"id\" jsonschema:\"default=10\""
	At       time.Time "json:\"at,omitzero\""
	Children []Node    "json:\"children,omitempty\""
}

func Echo(tree Node, extra ...any) []any { return append(extra, tree) }`, nil)
	e.expect(`[9007199254740993,{"id":10,"children":[{"id":9007199254740993,"at":"2026-07-01T10:00:00Z"}]}]`,
		"Echo", `{"tree":{"children":[{"id":9007199254740993,"at":"2026-07-01T10:00:00Z"}]},"extra":[9007199254740993]}`, "tree", "extra")
}

const chatty = `import ("fmt"; "io"; "log"; "os"; "strings"; "sync"; "time")

var both sync.WaitGroup

func init() { both.Add(2); log.SetFlags(0) }

func Chatter(name string) {
	fmt.Println("fmt", name)
	both.Done()
	both.Wait()
	fmt.Fprintln(os.Stderr, "stderr", name)
	os.Stdout.WriteString("{\"id\":1,\"error\":\"" + name + "\"}\n")
	io.Copy(os.Stdout, io.LimitReader(strings.NewReader("copied\n"), 9))
	log.Print("log ", name)
	println("println", time.Microsecond, 0.5, true)
	print("no", "newline")
}

func Listen() (int, error) { return fmt.Scan(new(string)) }
func Babble() { for range 20_000 { fmt.Println("blah") } }
func Huge() string { return strings.Repeat("é", 2<<20) }
`

func TestWhatCodePrintsIsItsOwnCallsOutput(t *testing.T) {
	t.Parallel()
	e := running(t, chatty, nil)
	var calls sync.WaitGroup
	for _, name := range []string{"a", "b"} {
		calls.Go(func() {
			want := strings.ReplaceAll("fmt #\nstderr #\n{\"id\":1,\"error\":\"#\"}\ncopied\nlog #\nprintln 1000 0.5 true\nnonewline", "#", name)
			if _, printed, err := e.tool("Chatter", `{"name":"`+name+`"}`, "name"); err != nil || printed != want {
				t.Errorf("%s printed %q, %v", name, printed, err)
			}
		})
	}
	calls.Wait()
	e.expect("EOF", "Listen", "{}")
	e.expect("é\n[cut: the result has 4194304 bytes, and the limit is 1 MB]", "Huge", "{}")
	if _, printed, _ := e.tool("Babble", "{}"); len(printed) > 66_000 || !strings.HasSuffix(printed, "[cut: a call may print 64 KB]\n") {
		t.Errorf("printed %d bytes", len(printed))
	}
}

const worldly = `import ("io"; "net/http"; "os"; "path/filepath"; "strings")

func Copy(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o644)
}

func Spill() error { return os.WriteFile("a.bin", make([]byte, 51<<20), 0o600) }
func Create(path string) error { _, err := os.Create(path); return err }
func Find(path string) ([]string, error) { return filepath.Glob(path) }
func Reopen() { os.NewFile(1, "").WriteString("\n") }

func Post(url string) (replies []string, err error) {
	for _, client := range []*http.Client{http.DefaultClient, {Transport: &http.Transport{MaxIdleConns: 1}}} {
		response, err := client.Post(url, "text/plain", strings.NewReader("hello"))
		if err != nil {
			return nil, err
		}
		body, _ := io.ReadAll(response.Body)
		replies = append(replies, response.Status+" "+string(body))
	}
	return replies, nil
}
`

func TestFilesAndRequestsGoThroughTheEngine(t *testing.T) {
	t.Parallel()
	e := running(t, worldly, map[string]rpc.Handler{
		"read": rpc.Handle(func(file protocol.File) (protocol.File, error) {
			return protocol.File{Data: []byte("blåbær"), Missing: file.Path != "a.txt"}, nil
		}),
		"write": rpc.Handle(func(file protocol.File) (any, error) { return nil, fmt.Errorf("no room for %s", file.Data) }),
		"fetch": rpc.Handle(func(request protocol.Request) (protocol.Response, error) {
			return protocol.Response{Status: http.StatusCreated, Body: request.Body}, nil
		}),
	})
	e.expect("write b.txt: no room for blåbær", "Copy", `{"from":"a.txt","to":"b.txt"}`, "from", "to")
	e.expect("c.txt: file does not exist", "Copy", `{"from":"c.txt","to":"b.txt"}`, "from", "to")
	e.expect("a.bin: the file is larger than the limit of 50 MB", "Spill", "{}")
	e.expect("os.NewFile is not available", "Reopen", "{}")

	path := filepath.Join(t.TempDir(), "made")
	e.expect("os.Create is not available", "Create", fmt.Sprintf(`{"path":%q}`, path), "path")
	e.expect("filepath.Glob is not available", "Find", fmt.Sprintf(`{"path":%q}`, path), "path")
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the code reached the disk: %v", err)
	}

	direct := httptest.NewServer(http.NotFoundHandler())
	defer direct.Close()
	e.expect(`["201 Created hello","201 Created hello"]`, "Post", fmt.Sprintf(`{"url":%q}`, direct.URL), "url")
}

func TestAHookGetsExactIntegersFromNext(t *testing.T) {
	t.Parallel()
	const cached = `{"id":9007199254740993}`
	e := running(t, `import "loupe/core/tool"; func pass(call *tool.Call, next tool.Next) (any, error) { return next(call.Arguments) }`, map[string]rpc.Handler{
		"next": rpc.Handle(func(protocol.Next) (protocol.Outcome, error) {
			return protocol.Outcome{Value: &protocol.Value{Text: cached, IsJSON: true}}, nil
		}),
	})
	if got, _, err := e.invoke(protocol.Invocation{Role: protocol.ToolHook, Function: "pass", CallID: "1"}); got != cached {
		t.Errorf("got %s, %v", got, err)
	}
}

const unruly = `import ("errors"; "os")

func Index(i int) int {
	return []int{1}[i]
}
func Throw() { panic(errors.New("no luck")) }
func Store(flag *bool) { _, _ = any(flag).(int); *flag = true }
func Exit() { os.Exit(3) }
func Hoard() { for all := [][]byte{}; ; { all = append(all, make([]byte, 32<<20)) } }
func Dive() int { return Dive() + 1 }
func Background() { go func() { panic("behind your back") }(); select {} }
`

func TestAPanicNamesItsCauseAndTheRunnerGoesOn(t *testing.T) {
	t.Parallel()
	e := running(t, unruly, nil)
	e.expect("panic at line 4: runtime error: index out of range [5]", "Index", `{"i":5}`, "i")
	e.expect("panic at line 6: no luck", "Throw", "{}")
	e.expect("panic: runtime error: invalid memory address or nil pointer dereference", "Store", "{}", "flag")
	e.expect("the code called os.Exit(3)", "Exit", "{}")
	e.expect("1 <nil>", "Index", `{"i":0}`, "i")

	if err := startEngine(t, nil).load("\nfunc init() { panic(\"no config\") }"); !strings.Contains(fmt.Sprint(err), "top-level code failed: panic at line 2: no config") {
		t.Errorf("got %v", err)
	}
}

func TestARunnerThatDiesSaysWhy(t *testing.T) {
	t.Parallel()
	for function, want := range map[string]string{"Hoard": "out of memory", "Dive": "the recursion is too deep", "Background": "panic: behind your back"} {
		running(t, unruly, nil).expect(want, function, "{}")
	}
}
