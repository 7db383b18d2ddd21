package gosdk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loupe/core/tool"
	"loupe/internal/mcptext"
)

// server is a real MCP server of the program's.
type server struct {
	*mcp.Server
	client  *mcp.ClientSession
	session *mcp.ServerSession
	// handle is what the server does with a request, its middleware included. Called directly,
	// a handler runs on the call's own goroutine, which is how its output and its panic are known.
	handle mcp.MethodHandler
}

// newServer is mcp.NewServer, for a server whose tools are wanted.
func (r *Registry) newServer(implementation *mcp.Implementation, options *mcp.ServerOptions) *mcp.Server {
	s := &server{Server: mcp.NewServer(implementation, options)}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.servers = append(r.servers, s)
	return s.Server
}

// loupe names the client, and any server that the program does not make itself.
var loupe = &mcp.Implementation{Name: "loupe", Version: "1"}

// addMCPTool is mcp.AddTool for a handler whose types are known only by reflection.
func (r *Registry) addMCPTool(s *mcp.Server, given *mcp.Tool, handler any) {
	t, function := *given, reflect.ValueOf(handler)
	defer func() {
		if cause := recover(); cause != nil { // which is how the SDK refuses a tool
			r.refuse(t.Name, cause)
		}
	}()
	in, out := function.Type().In(2), function.Type().Out(1)
	if t.InputSchema = inferred("input", t.InputSchema, in); t.InputSchema == nil {
		t.InputSchema = &jsonschema.Schema{Type: "object"}
	}
	t.OutputSchema = inferred("output", t.OutputSchema, out)
	mcp.AddTool(s, &t, func(ctx context.Context, request *mcp.CallToolRequest, arguments json.RawMessage) (*mcp.CallToolResult, any, error) {
		input := reflect.New(in)
		if err := json.Unmarshal(arguments, input.Interface()); err != nil {
			return nil, nil, err
		}
		results := function.Call([]reflect.Value{reflect.ValueOf(&ctx).Elem(), reflect.ValueOf(request), input.Elem()})
		if out.Kind() == reflect.Pointer && results[1].IsNil() {
			results[1] = reflect.New(out.Elem())
		}
		err, _ := reflect.TypeAssert[error](results[2])
		return results[0].Interface().(*mcp.CallToolResult), results[1].Interface(), err
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inputs[t.Name] = nameOf(in)
}

// inferred is the schema that was given, or else that of a type other than any. It panics as the SDK would.
func inferred(role string, given any, t reflect.Type) any {
	if given != nil || t == reflect.TypeFor[any]() {
		return given
	}
	schema, err := jsonschema.ForType(pointee(t), nil)
	if err != nil {
		panic(fmt.Errorf("%s schema: %w", role, err))
	}
	return schema
}

// tools connects a client, so that a handler has a session to log and report its progress to.
func (s *server) tools(ctx context.Context) (tools []tool.Tool, err error) {
	near, far := mcp.NewInMemoryTransports()
	s.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		s.handle = next
		return next
	})
	if s.session, err = s.Connect(context.WithoutCancel(ctx), far, nil); err != nil {
		return nil, err
	}
	client := mcp.NewClient(loupe, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	if s.client, err = client.Connect(context.WithoutCancel(ctx), near, nil); err != nil {
		return nil, err
	}
	for params := (&mcp.ListToolsParams{}); ; {
		page, err := ask[mcp.ListToolsResult](ctx, s, "tools/list", params)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.Tools {
			parameters, err := json.Marshal(listed.InputSchema)
			if err != nil {
				return nil, err
			}
			tools = append(tools, tool.Tool{Name: listed.Name, Description: listed.Description, Parameters: parameters, Run: s.runner(listed.Name)})
		}
		if params.Cursor = page.NextCursor; params.Cursor == "" {
			return tools, nil
		}
	}
}

func (s *server) runner(name string) func(context.Context, *tool.Call) (any, error) {
	return func(ctx context.Context, call *tool.Call) (any, error) {
		result, err := ask[mcp.CallToolResult](ctx, s, "tools/call", &mcp.CallToolParamsRaw{Name: name, Arguments: argumentsOf(call)})
		switch {
		case err != nil:
			return nil, err
		case result.IsError:
			return nil, errors.New(cmp.Or(mcptext.Of(result), "the tool failed and gave no reason"))
		}
		return mcptext.Of(result), nil
	}
}

func ask[Result any, Params mcp.Params](ctx context.Context, s *server, method string, params Params) (*Result, error) {
	answer, err := s.handle(ctx, method, &mcp.ServerRequest[Params]{Session: s.session, Params: params})
	if result, _ := any(answer).(*Result); result != nil || err != nil {
		return result, err
	}
	return nil, errors.New("the server gave no result")
}

func (s *server) close() {
	if s.client != nil {
		go s.client.Close() // it waits for the server's handlers, which may never end
	}
}
