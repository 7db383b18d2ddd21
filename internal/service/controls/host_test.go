// Package controls tests each control as typed-in Go and the project file reach it. Their semantics are tested in core/.
package controls

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
	"loupe/internal/service"
	"loupe/internal/source/golang/gointerp"
)

//go:embed testdata/source.txt
var source string

// TestMain lets the tests start their own binary as a runner.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "serve" {
		m.Run()
	} else if gointerp.Serve(os.Stdin, os.Stdout) != nil {
		os.Exit(1)
	}
}

// bench is a service with its host, whose model gives the scripted replies and then says "Done."
type bench struct {
	host.Host
	t        *testing.T
	service  *service.Service
	files    map[string]string
	replies  []any
	requests []gjson.Result
}

func newBench(t *testing.T) *bench {
	return &bench{t: t, service: service.New(service.Engine(), service.Workbench())}
}

func (b *bench) script(replies ...any) { b.replies, b.requests = replies, nil }

func says(text string) any { return map[string]string{"content": text} }

// calls are each written as "name arguments".
func calls(written ...string) any {
	var list []any
	for i, call := range written {
		name, arguments, _ := strings.Cut(call, " ")
		list = append(list, map[string]any{"index": i, "function": map[string]string{"name": name, "arguments": arguments}})
	}
	return map[string]any{"tool_calls": list}
}

func (b *bench) Fetch(_ context.Context, request fetch.Request) (*fetch.Response, error) {
	var body string
	if strings.HasSuffix(request.URL, "/embeddings") {
		body = embeddings(gjson.GetBytes(request.Body, "input").Array())
	} else {
		reply := append(slices.Clip(b.replies), says("Done."))[min(len(b.requests), len(b.replies))]
		b.requests = append(b.requests, gjson.ParseBytes(request.Body))
		body = fmt.Sprintf("data: {\"choices\":[{\"delta\":%s,\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", jsonutil.Must(reply))
	}
	return &fetch.Response{Status: 200, Body: io.NopCloser(strings.NewReader(body))}, nil
}

// embeddings tell what is pink from what is not.
func embeddings(texts []gjson.Result) string {
	var data []any
	for _, text := range texts {
		vector := []int{0, 1}
		if strings.Contains(text.Str, "Flamingo") || strings.Contains(text.Str, "pink") {
			vector = []int{1, 0}
		}
		data = append(data, map[string]any{"embedding": vector})
	}
	return string(jsonutil.Must(map[string]any{"data": data}))
}

func (b *bench) ListFiles(context.Context) (files []host.FileInfo, _ error) {
	for _, path := range slices.Sorted(maps.Keys(b.files)) {
		files = append(files, host.FileInfo{Path: path, Size: int64(len(b.files[path])), Version: 1})
	}
	return files, nil
}

func (b *bench) ReadFile(_ context.Context, path string) ([]byte, error) {
	return []byte(b.files[path]), nil
}

// child is a runner, which exits when its input ends.
type child struct{ io.WriteCloser }

func (c child) Send(message []byte) { _, _ = c.Write(append(message, '\n')) }
func (c child) Kill()               { _ = c.Close() }

func (b *bench) StartRunner(_ context.Context, _ string, receive func([]byte)) (host.Runner, error) {
	command := exec.CommandContext(b.t.Context(), os.Args[0], "serve")
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			receive(bytes.Clone(lines.Bytes()))
		}
		_ = command.Wait() // it is killed when the test ends
	}()
	return child{in}, nil
}

// ask returns the events of a method, or else its result. Keys are laid over the project's, and params join the request's.
func (b *bench) ask(method, keys string, params ...string) gjson.Result {
	b.t.Helper()
	project := fmt.Sprintf(`"project": {"version": 1, "prompt": "Go.", "source": {"language": "go", "code": %s},
		"model": {"base_url": "http://model.test/v1", "id": "test-model"}, %s}`, jsonutil.Must(source), keys)
	var events []string
	answer := b.service.Handle(host.With(b.t.Context(), b), method, []byte("{"+strings.Join(append(params, project), ",")+"}"), func(list []byte, _ bool) {
		events = append(events, string(list[1:len(list)-1]))
	})
	if gjson.GetBytes(answer, "error").Exists() {
		b.t.Fatalf("%s gives %s", method, answer)
	}
	if events == nil {
		return gjson.GetBytes(answer, "result")
	}
	return gjson.Parse("[" + strings.Join(events, ",") + "]")
}

// approve resumes a run, with an approval of the call at which it is paused.
func (b *bench) approve(keys string, paused gjson.Result) gjson.Result {
	b.t.Helper()
	return b.ask("resume", keys, `"events": `+paused.Raw, `"decisions": {`+last(paused).Get("pending.0.call_id").Raw+`: {"approve": true}}`)
}

func last(list gjson.Result) gjson.Result { return list.Get("@reverse.0") }

// results are the tool messages of the last request.
func (b *bench) results() gjson.Result {
	return b.requests[len(b.requests)-1].Get(`messages.#(role=="tool")#.content`)
}

func printed(events gjson.Result) (text string) {
	for _, piece := range events.Get(`#(type=="Output")#.text`).Array() {
		text += piece.Str
	}
	return text
}

// same compares text, or JSON as it is spelled.
func (b *bench) same(got any, want string) {
	b.t.Helper()
	if fmt.Sprint(got) != want {
		b.t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func (b *bench) mentions(got any, part string) {
	b.t.Helper()
	if !strings.Contains(fmt.Sprint(got), part) {
		b.t.Errorf("%q is missing from: %s", part, got)
	}
}
