package service

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
)

// nativePython is the interpreter that web/python/install-frameworks.sh sets up.
const nativePython = "../../.cache/frameworks/bin/python"

// interpreter is a runner in CPython or Node. Importing a framework takes seconds, so one that is idle serves again.
type interpreter struct {
	process *exec.Cmd
	stdin   io.WriteCloser
	receive atomic.Pointer[func([]byte)]
	// unanswered counts its invocations.
	unanswered atomic.Int32
}

// interpreters are those of one language.
type interpreters struct {
	language string
	command  func() *exec.Cmd
	idle     chan *interpreter
}

var cpython = interpreters{"python", func() *exec.Cmd {
	python, _ := filepath.Abs(nativePython)
	runner, _ := filepath.Abs("../../web/python")
	command := exec.CommandContext(context.Background(), python, "-m", "loupe")
	command.Env = []string{"PYTHONPATH=" + runner, "AGNO_TELEMETRY=false"}
	return command
}, make(chan *interpreter, 16)}

func (all interpreters) start() (*interpreter, error) {
	i := &interpreter{process: all.command()}
	i.process.Dir, i.process.Stderr = os.TempDir(), os.Stderr
	i.stdin, _ = i.process.StdinPipe() // which fails only for a command that has started
	stdout, _ := i.process.StdoutPipe()
	go func() {
		for lines := bufio.NewReader(stdout); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			if !gjson.GetBytes(line, "method").Exists() {
				i.unanswered.Add(-1)
			}
			(*i.receive.Load())(line)
		}
	}()
	return i, i.process.Start()
}

// lease takes an interpreter with its first message, so that a spare runner holds none.
type lease struct {
	interpreters
	t       *testing.T
	receive func([]byte)
	taken   atomic.Pointer[interpreter]
}

func (l *lease) Send(message []byte) {
	request := gjson.ParseBytes(message)
	if request.Get("method").Str == "prepare" {
		go l.receive(fmt.Appendf(nil, `{"id":%s,"result":null}`, request.Get("id").Raw))
		return
	}
	i := l.taken.Load()
	if i == nil {
		var err error
		select {
		case i = <-l.idle:
		default:
			if i, err = l.start(); err != nil {
				l.t.Fatal(err)
			}
		}
		i.receive.Store(&l.receive)
		l.taken.Store(i)
	}
	if request.Get("method").Exists() && request.Get("id").Exists() {
		i.unanswered.Add(1)
	}
	_, _ = i.stdin.Write(append(bytes.Clone(message), '\n')) // a runner that has died fails its test by not answering
}

func (l *lease) Kill() {
	if i := l.taken.Swap(nil); i != nil && i.unanswered.Load() == 0 {
		l.idle <- i
	} else if i != nil {
		_, _ = i.stdin.Close(), i.process.Process.Kill() // it may have exited
	}
}

// pythonHost runs real Python, or TypeScript, against a model that gives its replies in order, and then says "Done."
type pythonHost struct {
	host.Host
	interpreters
	t *testing.T
	// replies are text, or calls such as `book {"room":4}`.
	replies  []string
	requests []gjson.Result
	service  *Service
}

func newPythonHost(t *testing.T, replies ...string) *pythonHost {
	t.Helper()
	if _, err := os.Stat(nativePython); err != nil {
		t.Skip("web/python/install-frameworks.sh has not been run")
	}
	return &pythonHost{interpreters: cpython, t: t, replies: replies, service: New(Engine(), Workbench())}
}

func (h *pythonHost) StartRunner(_ context.Context, _ string, receive func([]byte)) (host.Runner, error) {
	l := &lease{interpreters: h.interpreters, t: h.t, receive: receive}
	h.t.Cleanup(l.Kill)
	return l, nil
}

func (*pythonHost) ListFiles(context.Context) ([]host.FileInfo, error) { return nil, nil }

func (h *pythonHost) Fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	reply := "Done."
	if h.requests = append(h.requests, gjson.ParseBytes(request.Body)); len(h.requests) <= len(h.replies) {
		reply = h.replies[len(h.requests)-1]
	}
	delta := fmt.Sprintf(`{"content":%s},"finish_reason":"stop"`, jsonutil.Must(reply))
	if name, arguments, isCall := strings.Cut(reply, " {"); isCall {
		const call = `{"tool_calls":[{"index":0,"id":"c%d","function":{"name":%q,"arguments":%s}}]},"finish_reason":"tool_calls"`
		delta = fmt.Sprintf(call, len(h.requests), name, jsonutil.Must("{"+arguments))
	}
	body := `data: {"choices":[{"delta":` + delta + "}]}\n\ndata: [DONE]\n\n"
	return &fetch.Response{Status: 200, Header: map[string]string{"content-type": "text/event-stream"}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

// ask makes a request about code. Keys and params are further members of the project and of the request.
func (h *pythonHost) ask(method, code, keys, params string) (result, events gjson.Result) {
	h.t.Helper()
	const request = `{"project":{"version":1,"model":{"base_url":"http://model.test/v1","id":"m"},"source":{"language":%q,"code":%s}%s}%s}`
	var lists []string
	answer := h.service.Handle(host.With(h.t.Context(), h), method, fmt.Appendf(nil, request, h.language, jsonutil.Must(code), keys, params), func(list []byte, _ bool) {
		lists = append(lists, string(list))
	})
	if failure := gjson.GetBytes(answer, "error"); failure.Exists() {
		lists = append(lists, fmt.Sprintf(`{"type":"RunError","message":%s}`, failure.Raw))
	}
	return gjson.GetBytes(answer, "result"), gjson.Get("["+strings.Join(lists, ",")+"]", "@flatten")
}

// want checks the compact JSON at paths, each of which is followed by what it should be.
func want(t *testing.T, in gjson.Result, pathsAndValues ...string) {
	t.Helper()
	for i := 0; i < len(pathsAndValues); i += 2 {
		if got := in.Get(pathsAndValues[i]).String(); got != pathsAndValues[i+1] {
			t.Errorf("%s is %s, want %s\nin %.1500s", pathsAndValues[i], got, pathsAndValues[i+1], in.Raw)
		}
	}
}

func printedIn(events gjson.Result) (printed string) {
	for _, text := range events.Get(`#(type=="Output")#.text`).Array() {
		printed += text.Str
	}
	return printed
}
