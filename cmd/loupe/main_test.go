package main

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"loupe": main}) }

// TestScripts plays testdata/*.txtar. Each has two servers of its own, $MODEL and $OTHER,
// which note their requests in MODEL.log and OTHER.log.
func TestScripts(t *testing.T) {
	cache := t.TempDir() // shared, so that the scripts also unpack the Python runner all at once
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", cache)
			env.Setenv("HOME", os.Getenv("HOME")) // a version manager's python needs it
			env.Setenv("AGNO_TELEMETRY", "false")
			for _, name := range []string{"MODEL", "OTHER"} {
				log, err := os.Create(filepath.Join(env.WorkDir, name+".log"))
				if err != nil {
					return err
				}
				server := httptest.NewServer(mock(log, filepath.Join(env.WorkDir, "hold")))
				env.Defer(func() { server.Close(); log.Close() })
				env.Setenv(name, server.URL)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "expand": expand, "link": makeLink, "await": await},
	})
}

// exits CODE ARGS… runs loupe, and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("loupe", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
		ts.Fatalf("it ended with %v, not with exit status %s", err, args[0])
	}
}

// expand FILE… puts the script's variables into files.
func expand(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o600))
	}
}

// link FILE sets $LINK to a share link of a project file.
func makeLink(ts *testscript.TestScript, _ bool, args []string) {
	var deflated bytes.Buffer
	writer := zlib.NewWriter(&deflated)
	_, err := io.WriteString(writer, ts.ReadFile(args[0]))
	ts.Check(err)
	ts.Check(writer.Close())
	data := base64.RawURLEncoding.EncodeToString(deflated.Bytes())
	ts.Setenv("LINK", fmt.Sprintf("https://example.org/loupe/#p=1.%d.%s", len(data), data))
}

// await TEXT FILE waits until a file holds the text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(ts.MkAbs(args[1])); strings.Contains(string(data), args[0]) {
			return
		}
	}
	ts.Fatalf("%s never held %q", args[1], args[0])
}

// mock is a model, an MCP server and a page that redirects. A prompt such as
// `add {"a": 1}; add {}` makes the model call those tools, and then repeat their results.
// One that ends in "(hold)" gets no answer while the file hold exists.
func mock(log io.Writer, hold string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		prompt := gjson.GetBytes(body, `messages.#(role=="user")#.content|@reverse|0`).Str
		fmt.Fprintf(log, "asked %s [%s] %s\n", gjson.GetBytes(body, "model"), r.Header.Get("Authorization"), prompt)
		if _, err := os.Stat(hold); err == nil && strings.HasSuffix(prompt, "(hold)") {
			<-r.Context().Done()
			return
		}
		if prompt == "refuse" {
			http.Error(w, `{"error": {"message": "filtered \u001b[2J"}}`, http.StatusBadRequest)
			return
		}
		message, finish := params{"role": "assistant", "content": "Got " + gjson.GetBytes(body, `messages.#(role=="tool")#.content`).Raw}, "stop"
		if calls := callsIn(prompt); calls != nil && gjson.GetBytes(body, "messages.@reverse.0.role").Str == "user" {
			message, finish = params{"role": "assistant", "tool_calls": calls}, "tool_calls"
		}
		usage := params{"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 25}
		if gjson.GetBytes(body, "stream").Bool() {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", jsonutil.Must(params{"choices": []params{{"delta": message, "finish_reason": finish}}, "usage": usage}))
		} else {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, "%s", jsonutil.Must(params{"choices": []params{{"message": message, "finish_reason": finish}}, "usage": usage}))
		}
	})
	routes.HandleFunc("/page", func(w http.ResponseWriter, r *http.Request) {
		if fmt.Fprintln(log, "fetched"); r.FormValue("to") != "" {
			http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
		}
		fmt.Fprint(w, "a page")
	})
	tools := mcp.NewServer(&mcp.Implementation{Name: "mock"}, nil)
	mcp.AddTool(tools, &mcp.Tool{Name: "ping", Description: "Answers."}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "pong"}}}, nil, nil
	})
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		fmt.Fprintf(log, "mcp [%s]\n", r.Header.Get("Authorization"))
		return tools
	}, &mcp.StreamableHTTPOptions{Stateless: true}))
	return routes
}

func callsIn(prompt string) (calls []params) {
	for i, call := range strings.Split(strings.TrimSuffix(prompt, "(hold)"), ";") {
		if name, arguments, _ := strings.Cut(strings.TrimSpace(call), " "); strings.HasPrefix(arguments, "{") {
			calls = append(calls, params{"index": i, "id": fmt.Sprint("call_", i), "type": "function", "function": params{"name": name, "arguments": arguments}})
		}
	}
	return calls
}

func TestAKeyGoesOnlyWhereItBelongs(t *testing.T) {
	t.Setenv("LOUPE_API_KEY", "own")
	t.Setenv("OPENAI_API_KEY", "usual")
	t.Setenv("LOUPE_BASE_URL", "")
	for _, c := range []struct{ named, asked, want string }{
		{"", "https://api.openai.com/v1", "usual"},
		{"https://gateway.example/v1", "https://api.openai.com/v1", "usual"},
		{"https://api.openai.com/v1", "https://api.openai.com/v1", "own"},
		{"https://gateway.example/v1", "https://GATEWAY.example:443/v1/", "own"},
		{"https://gateway.example/v1", "http://gateway.example/v1", ""},
		{"https://gateway.example/v1", "https://gateway.example:8443/v1", ""},
		{"https://gateway.example/v1", "https://gateway.example@other.example/v1", ""},
		{"", "https://api.openai.com.other.example/v1", ""},
		{"", "http://api.openai.com/v1", ""},
		{"", "", ""},
	} {
		if got := (&settings{baseURL: c.named}).keyFor(&project.Model{BaseURL: c.asked}); got != c.want {
			t.Errorf("with --base-url %q, %q gets the key %q, not %q", c.named, c.asked, got, c.want)
		}
	}
}
