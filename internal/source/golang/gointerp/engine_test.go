package gointerp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// TestMain lets the tests start their own binary as a runner.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "serve" {
		m.Run()
	} else if Serve(os.Stdin, os.Stdout) != nil {
		os.Exit(1)
	}
}

// engine plays the engine's side, against a runner in a child process.
type engine struct {
	*rpc.Peer
	t        *testing.T
	lastTask atomic.Int64
	mu       sync.Mutex
	printed  map[int]string
}

// startEngine serves output and death itself, and whatever else is in handlers.
func startEngine(t *testing.T, handlers map[string]rpc.Handler) *engine {
	t.Helper()
	e := &engine{t: t, printed: map[int]string{}}
	if handlers == nil {
		handlers = map[string]rpc.Handler{}
	}
	handlers["died"] = rpc.Listen(func(death protocol.Death) { e.Close(errors.New(death.Reason)) })
	handlers["output"] = rpc.Listen(func(output protocol.Output) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.printed[output.Task] += output.Text
	})

	var lastWords strings.Builder
	child := exec.Command(os.Args[0], "serve")
	child.Stderr = &lastWords
	in, _ := child.StdinPipe()
	out, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	e.Peer = rpc.NewPeer(func(message []byte) { _, _ = in.Write(append(message, '\n')) }, handlers)
	var reading sync.WaitGroup
	reading.Go(func() {
		lines := bufio.NewScanner(out)
		for lines.Buffer(nil, 1<<24); lines.Scan(); {
			e.Receive(lines.Bytes())
		}
		err := child.Wait()
		e.Close(errors.Join(err, errors.New(lastWords.String())))
	})
	t.Cleanup(func() { in.Close(); reading.Wait() }) // a runner ends with its input
	return e
}

// load compiles a source and runs its top-level code.
func (e *engine) load(code string) error {
	var diagnostics diag.List
	if err := e.Call(e.t.Context(), "compile", protocol.Source{Code: code}, &diagnostics); err != nil || diagnostics != nil {
		return errors.Join(err, diagnostics.Err())
	}
	_, _, err := e.invoke(protocol.Invocation{Role: protocol.TopLevel})
	return err
}

func running(t *testing.T, code string, handlers map[string]rpc.Handler) *engine {
	t.Helper()
	e := startEngine(t, handlers)
	if err := e.load(code); err != nil {
		t.Fatal(err)
	}
	return e
}

func (e *engine) invoke(invocation protocol.Invocation) (result, printed string, err error) {
	invocation.Task = int(e.lastTask.Add(1))
	var outcome protocol.Outcome
	if err = e.Call(e.t.Context(), "invoke", invocation, &outcome); outcome.Value != nil {
		result = outcome.Value.Text
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return result, e.printed[invocation.Task], errors.Join(err, outcome.Failure.Err())
}

// tool calls a function, whose plain parameters are named by params.
func (e *engine) tool(function, arguments string, params ...string) (result, printed string, err error) {
	return e.invoke(protocol.Invocation{Role: protocol.Tool, Function: function, Name: function, Arguments: json.RawMessage(arguments), Params: params})
}

// expect checks that a tool's result or error holds want.
func (e *engine) expect(want, function, arguments string, params ...string) {
	e.t.Helper()
	if result, _, err := e.tool(function, arguments, params...); !strings.Contains(fmt.Sprint(result, " ", err), want) {
		e.t.Errorf("%s gives %.200q, %v; want %s", function, result, err, want)
	}
}
