package mcp_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/mcp"
)

const token = "mcp-token-123"

type addends struct {
	A int `json:"a" jsonschema:"the first term"`
	B int `json:"b"`
}

func add(server *sdk.Server, name string, work func(context.Context, *sdk.CallToolRequest) ([]sdk.Content, error)) {
	sdk.AddTool(server, &sdk.Tool{Name: name}, func(ctx context.Context, request *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
		content, err := work(ctx, request)
		return &sdk.CallToolResult{Content: content}, nil, err
	})
}

func text(s string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: s}} }

// newServer lists its three tools on two pages.
func newServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ServerOptions{PageSize: 2})
	sdk.AddTool(server, &sdk.Tool{Name: "math.add", Description: "Add."}, func(_ context.Context, _ *sdk.CallToolRequest, in addends) (*sdk.CallToolResult, map[string]int, error) {
		return nil, map[string]int{"sum": in.A + in.B}, nil
	})
	add(server, "fail", func(_ context.Context, request *sdk.CallToolRequest) ([]sdk.Content, error) {
		return nil, errors.New("no access with " + request.Extra.Header.Get("Authorization"))
	})
	add(server, "show", func(context.Context, *sdk.CallToolRequest) ([]sdk.Content, error) {
		return append(text("a chart"), &sdk.ImageContent{MIMEType: "image/png", Data: []byte{1}},
			&sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: "note:1", Text: "a note"}}, &sdk.ResourceLink{Name: "more", URI: "note:2"}), nil
	})
	return server
}

func connect(t *testing.T, server *sdk.Server, options sdk.StreamableHTTPOptions) *mcp.Client {
	options.DisableLocalhostProtection = true // the test transport keeps the host mcp.test
	return clientOf(t, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &options))
}

func clientOf(t *testing.T, handler http.Handler) *mcp.Client {
	client, err := mcp.New(mcp.Options{URL: "https://mcp.test/mcp?key=in-the-url", Token: token, Fetch: webtest.Serve(t, handler)})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func toolsOf(t *testing.T, client *mcp.Client) []tool.Tool {
	tools, err := client.Tools(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestListAndCall(t *testing.T) {
	for name, options := range map[string]sdk.StreamableHTTPOptions{"event stream": {}, "JSON": {JSONResponse: true}, "stateless": {Stateless: true}} {
		t.Run(name, func(t *testing.T) {
			server := newServer()
			client := connect(t, server, options)
			tools := toolsOf(t, client)
			webtest.Equal(t, webtest.Names(tools), "fail math_add show")
			webtest.Contains(t, tools[1].Description+string(tools[1].Parameters), "Add.", "the first term")
			webtest.Equal(t, webtest.Call(t, client, `math_add {"a":2,"b":3}`), `{"sum":5}`)
			webtest.Equal(t, webtest.Call(t, client, "show {}"), "a chart\n[image/png, not shown]\na note\n[link to more: note:2]")
			webtest.Equal(t, webtest.Call(t, client, "fail {}"), "Error: no access with Bearer [secret]")

			server.RemoveTools("show")
			webtest.Contains(t, webtest.Call(t, tools[2], "show {}"), "Error: the MCP server refused: unknown tool", "(code -32602)")
			if err := client.Close(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAsTheResolversExternalStep(t *testing.T) {
	client := connect(t, newServer(), sdk.StreamableHTTPOptions{})
	for _, name := range []tool.Name{"math.add", "math_add"} {
		a := &agent.Agent{Tools: []tool.Provider{name}, Resolver: tool.Resolver{External: client.Catalog}}
		got, _, err := a.Call(t.Context(), agent.Input{}, "math_add", `{"a":1,"b":1}`)
		if err != nil {
			t.Fatal(err)
		}
		webtest.Equal(t, got.Text(), `{"sum":2}`)
	}
}

func TestSessionIsKeptRenewedAndClosed(t *testing.T) {
	// server.Sessions() would also count the one that answered the SDK's first probe, until the server gets round to closing it.
	server, started := newServer(), make(chan *sdk.ServerSession, 10)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method == "initialize" {
				started <- request.GetSession().(*sdk.ServerSession)
			}
			return next(ctx, method, request)
		}
	})
	client := connect(t, server, sdk.StreamableHTTPOptions{})
	toolsOf(t, client)
	add := toolsOf(t, client)[1]
	if len(started) != 1 {
		t.Fatalf("got %d sessions, want 1", len(started))
	}
	if err := (<-started).Close(); err != nil {
		t.Fatal(err)
	}
	webtest.Equal(t, webtest.Call(t, add, `math_add {"a":2,"b":3}`), `{"sum":5}`)
	if err := client.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	for session := range server.Sessions() {
		_ = session.Wait() // the server winds it up after answering; one that outlives Close never returns
	}
}

func TestStreamWithRequestsFromTheServerAndABreak(t *testing.T) {
	server := newServer()
	add(server, "chatty", func(ctx context.Context, request *sdk.CallToolRequest) ([]sdk.Content, error) {
		err := errors.Join(request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: "p"}), request.Session.Ping(ctx, nil))
		request.Extra.CloseSSEStream(sdk.CloseSSEStreamArgs{RetryAfter: time.Millisecond})
		return text("done"), err
	})
	client := connect(t, server, sdk.StreamableHTTPOptions{EventStore: sdk.NewMemoryEventStore(nil)})
	webtest.Equal(t, webtest.Call(t, client, "chatty {}"), "done")
}

func TestCancellingReachesTheServer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server, stopped := newServer(), make(chan struct{})
	add(server, "endless", func(serverCtx context.Context, _ *sdk.CallToolRequest) ([]sdk.Content, error) {
		cancel()
		<-serverCtx.Done()
		close(stopped)
		return nil, serverCtx.Err()
	})
	if _, err := toolsOf(t, connect(t, server, sdk.StreamableHTTPOptions{}))[0].Run(ctx, &tool.Call{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-stopped
}

func answer(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
}

// scripted is a server of an older revision, which answers all but initialize with one result.
func scripted(version, result string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		result := result
		if gjson.GetBytes(body, "method").Str == "initialize" {
			result = `{"protocolVersion":"` + version + `"}`
		}
		answer("application/json", fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":%s}`, gjson.GetBytes(body, "id").Int(), result))(w, r)
	}
}

func TestTheCurrentRevisionIsSpoken(t *testing.T) {
	server := newServer()
	add(server, "revision", func(_ context.Context, request *sdk.CallToolRequest) ([]sdk.Content, error) {
		return text(request.Extra.Header.Get("Mcp-Protocol-Version")), nil
	})
	webtest.Equal(t, webtest.Call(t, connect(t, server, sdk.StreamableHTTPOptions{Stateless: true}), "revision {}"), "2026-07-28")
}

func TestSchemasAndStructuredContentLoseNothing(t *testing.T) {
	const schema = `{"type":"object","properties":{"z":{"const":9007199254740993},"a":{"type":"string"}}}`
	for result, want := range map[string]string{
		`"content":[],"structuredContent":{"id":9007199254740993}`:                                    `{"id":9007199254740993}`,
		`"content":[{"type":"text","text":"Found one."}],"structuredContent":{"id":7}`:                "Found one.\n" + `{"id":7}`,
		`"content":[{"type":"text","text":"{\"b\": 1, \"a\": 2}"}],"structuredContent":{"b":1,"a":2}`: `{"b": 1, "a": 2}`,
		`"content":[{"type":"text","text":"five"}],"structuredContent":{"result":"five"}`:             "five",
	} {
		find := toolsOf(t, clientOf(t, scripted("2025-06-18", `{"tools":[{"name":"find","inputSchema":`+schema+`}],`+result+`}`)))[0]
		webtest.Equal(t, string(find.Parameters), schema)
		webtest.Equal(t, webtest.Call(t, find, "find {}"), want)
	}
}

func TestACallWhoseReplyIsLostIsNotSentAgain(t *testing.T) {
	for _, lost := range []http.HandlerFunc{answer("application/json", "oops"), answer("text/event-stream", "id: 1\nretry: 1\ndata:\n\n"), webtest.Answer(502, "")} {
		var calls atomic.Int32
		working := scripted("2025-06-18", `{"tools":[{"name":"pay"}],"content":[{"type":"text","text":"paid"}]}`)
		pay := toolsOf(t, clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Mcp-Session-Id", "1")
			body, _ := io.ReadAll(r.Body)
			switch r.Body = io.NopCloser(bytes.NewReader(body)); {
			case r.Method != http.MethodPost:
				http.NotFound(w, r)
			case bytes.Contains(body, []byte("tools/call")) && calls.Add(1) == 1:
				lost(w, r)
			default:
				working(w, r)
			}
		})))[0]
		webtest.Contains(t, webtest.Call(t, pay, "pay {}"), "Error: the MCP server")
		webtest.Equal(t, fmt.Sprint(webtest.Call(t, pay, "pay {}"), calls.Load()), "paid2")
	}
}

func TestHeadersStayWithTheServersOrigin(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { webtest.Equal(t, r.Header.Get("Api-Key"), "") }))
	defer other.Close()
	for _, status := range []int{http.StatusFound, http.StatusTemporaryRedirect} {
		moved := httptest.NewServer(http.RedirectHandler(other.URL, status))
		client, _ := mcp.New(mcp.Options{URL: moved.URL, Headers: map[string]string{"Api-Key": token}})
		_, err := client.Tools(t.Context())
		webtest.Contains(t, fmt.Sprint(err), "the MCP server")
		moved.Close()
	}
}

func TestNamesSuitAModel(t *testing.T) {
	long := strings.Repeat("x", 64)
	client := clientOf(t, scripted("2025-06-18", `{"tools":[{"name":"a.b"},{"name":"a/b"},{"name":"`+long+`1"},{"name":"`+long+`2"}]}`))
	webtest.Equal(t, webtest.Names(toolsOf(t, client)), "a_b a_b_2 "+long+" "+long[:58]+"_2")
}

func TestBadServers(t *testing.T) {
	const events, whole = "text/event-stream", "application/json"
	for want, handler := range map[string]http.HandlerFunc{
		"status 401: [secret] has expired (it did not accept the headers": webtest.Answer(401, token+" has expired"),
		"must be a Streamable HTTP endpoint":                              webtest.Answer(405, ""),
		`unsupported content type "text/html"`:                            webtest.Answer(200, "<h1>Welcome</h1>"),
		"refused: bad (code -32700)":                                      webtest.Answer(400, `{"jsonrpc":"2.0","id":1,"error":{"code":-32700,"message":"bad"}}`),
		`protocol version: "1999-01-01"`:                                  scripted("1999-01-01", "{}"),
		"list of tools does not end":                                      scripted("2025-06-18", `{"tools":[],"nextCursor":"same"}`),
		"terminated without response":                                     answer(events, ": hello\r\n\r\n"),
		"failed to decode event":                                          answer(events, "data: oops\r\n\r\n"),
		"larger than the limit of 16 MB":                                  answer(whole, strings.Repeat("x", 17<<20)),
	} {
		_, err := clientOf(t, handler).Catalog(t.Context())
		if webtest.Contains(t, fmt.Sprint(err), want); strings.Contains(fmt.Sprint(err), "in-the-url") {
			t.Errorf("the URL is in %v", err)
		}
	}
}

func TestMissingOrBadURL(t *testing.T) {
	client, err := mcp.New(mcp.Options{Fetch: webtest.Offline(t)})
	if err != nil {
		t.Fatal(err)
	}
	_, err = client.Tools(t.Context())
	webtest.Contains(t, fmt.Sprint(err), "set the option url")
	_, err = mcp.New(mcp.Options{URL: "mcp.test/?key=" + token})
	webtest.Equal(t, fmt.Sprint(err), "the MCP server's url must start with https:// or http://")
}
