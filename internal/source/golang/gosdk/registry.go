package gosdk

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loupe/core/tool"
	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/mcptext"
	"loupe/internal/source/golang/gosdk/adk"
	"loupe/internal/source/golang/gosource"
)

// Registry gathers the tools that a program gives to the SDKs. It is reset before each program.
type Registry struct {
	mu      sync.Mutex
	servers []*server
	// defined are ADK's tools and those that an SDK refused. The servers list the rest.
	defined []gosource.Defined
	// inputs names the type of each typed MCP tool's arguments.
	inputs map[string]string
}

// Reset forgets the last program.
func (r *Registry) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.servers {
		s.close()
	}
	r.servers, r.defined, r.inputs = nil, nil, map[string]string{}
}

// Tools returns the tools as they stand, ready to be run.
func (r *Registry) Tools(ctx context.Context) ([]gosource.Defined, error) {
	r.mu.Lock()
	tools, servers := r.defined, r.servers
	r.mu.Unlock()
	taken := map[string]bool{}
	for _, s := range servers {
		listed, err := s.tools(ctx)
		if err != nil {
			return nil, fmt.Errorf("the MCP server did not list its tools: %w", err)
		}
		for _, t := range listed {
			defined := gosource.Defined{Tool: t, Written: t.Name, Input: r.inputs[t.Name]}
			defined.Name = mcptext.Name(t.Name, taken)
			tools = append(tools, defined)
		}
	}
	return tools, nil
}

// AddHandler adds a function that has the signature of either SDK's handlers.
func (r *Registry) AddHandler(name, description string, handler any) {
	if reflect.TypeOf(handler).In(0) == reflect.TypeFor[adk.Context]() {
		_, _ = r.addADKTool(adk.Config{Name: name, Description: description}, handler) // Tools tells of a failure
		return
	}
	r.addMCPTool(r.newServer(loupe, nil), &mcp.Tool{Name: name, Description: description}, handler)
}

// Argument returns a value for a parameter of a function that adds tools and that the program never calls.
func (r *Registry) Argument(ctx context.Context, t reflect.Type) (value reflect.Value, ok bool) {
	switch t {
	case reflect.TypeFor[context.Context]():
		return reflect.ValueOf(context.WithoutCancel(ctx)), true
	case reflect.TypeFor[*mcp.Server]():
		return reflect.ValueOf(r.newServer(loupe, nil)), true
	}
	return reflect.Zero(t), t == reflect.TypeFor[any]()
}

func (r *Registry) define(defined gosource.Defined) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.defined = append(r.defined, defined)
}

func (r *Registry) refuse(name string, cause any) {
	refused := gosource.Defined{Tool: tool.Tool{Name: name}}
	refused.Remarks.Add(diag.Error, 0, "The SDK refuses the tool %s: %v", name, cause)
	r.define(refused)
}

func (r *Registry) addADKTool(config adk.Config, handler any) (adk.Tool, error) {
	function, err := adk.New(config, reflect.ValueOf(handler))
	if err != nil {
		r.refuse(config.Name, err)
		return nil, err
	}
	description, parameters := function.Declaration()
	defined := gosource.Defined{Input: nameOf(reflect.TypeOf(handler).In(1)), Tool: tool.Tool{Name: config.Name, Description: description}}
	if defined.Parameters, err = json.Marshal(parameters); err != nil {
		r.refuse(config.Name, err)
		return nil, err
	}
	if defined.RequiresConfirmation = config.RequireConfirmation; config.RequireConfirmationProvider != nil {
		defined.RequiresConfirmation = true
		defined.Remarks.Add(diag.Hint, 0, "Loupe asks before every call of %s, whatever its RequireConfirmationProvider would say.", config.Name)
	}
	defined.Run = func(ctx context.Context, call *tool.Call) (any, error) {
		callContext := adk.NewContext(ctx, call)
		result, err := function.Run(callContext, argumentsOf(call))
		if err == nil && callContext.Actions().SkipSummarization {
			err = tool.Stop(result)
		}
		return result, err
	}
	r.define(defined)
	return function, nil
}

func argumentsOf(call *tool.Call) json.RawMessage {
	if call.Arguments == nil {
		return json.RawMessage("{}")
	}
	return jsonutil.Must(call.Arguments) // they were read from JSON
}

// nameOf is a type's name in the source. The interpreter numbers one that is declared inside a function.
func nameOf(t reflect.Type) string {
	name, _, _ := strings.Cut(pointee(t).Name(), "·")
	return name
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
