package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// The runners of the built-in toolkits and of the MCP client, which run none of the user's code.
var toolkitsRunner, mcpRunner = Kind{Name: "toolkits"}, Kind{Name: "mcp"}

// CallToolkit runs one of a toolkit's tools.
func (m *Manager) CallToolkit(ctx context.Context, toolkit protocol.Toolkit, name string, call *tool.Call) (any, error) {
	arguments, err := jsonutil.Marshal(call.Arguments)
	if err != nil {
		return nil, err
	}
	return m.invokeToolkit(ctx, call.Name, protocol.Invocation{Role: protocol.Tool, Toolkit: &toolkit, Function: name, Arguments: arguments})
}

// AskToolkit makes an invocation of the role [protocol.Provide] or [protocol.Sample], and decodes its value into answer.
func (m *Manager) AskToolkit(ctx context.Context, invocation protocol.Invocation, answer any) error {
	value, err := m.invokeToolkit(ctx, invocation.Toolkit.Name, invocation)
	if err != nil {
		return err
	}
	encoded, _ := jsonutil.Marshal(value) // a string or valid JSON
	return json.Unmarshal(encoded, answer)
}

func (m *Manager) invokeToolkit(ctx context.Context, label string, invocation protocol.Invocation) (any, error) {
	kind := toolkitsRunner
	if invocation.Toolkit.URL != "" {
		kind = mcpRunner
	}
	p, err := m.Resident(kind, "").Ready(ctx)
	if err != nil {
		return nil, err
	}
	outcome, err := p.invoke(&task{ctx: ctx, label: label}, invocation)
	if err == nil {
		err = outcome.Failure.Err()
	}
	return resultOf(outcome.Value), err
}

func (m *Manager) addToolkitHandlers(p *Process, handlers map[string]rpc.Handler) {
	handlers["piece"] = rpc.Handle(p.piece)
	handlers["library"] = rpc.Handle(func(call protocol.LibraryCall) (json.RawMessage, error) { return m.library(p, call) })
}

func (m *Manager) library(asker *Process, call protocol.LibraryCall) (answer json.RawMessage, err error) {
	t, err := asker.task(call.Task)
	if err != nil || call.Library != "pdf" && call.Library != "postgres" {
		return nil, errors.Join(err, fmt.Errorf("the library %q cannot be used", call.Library))
	}
	p, err := m.Resident(Kind{Name: call.Library}, "").Ready(t.ctx)
	if err != nil {
		return nil, err
	}
	if err = p.peer.Call(t.ctx, "serve", call.Request, &answer); t.ctx.Err() != nil {
		p.kill(errors.New("the library was stopped with the call that used it"))
	}
	return answer, err
}

// piece serves a file, which it keeps on the task from its first piece to its last.
func (p *Process) piece(params protocol.Piece) (protocol.File, error) {
	t, err := p.task(params.Task)
	if err != nil {
		return params.File, err
	}
	whole, found := t.reading.Load(params.Path)
	data, _ := whole.([]byte)
	if !found {
		if data, err = host.From(t.ctx).ReadFile(t.ctx, host.CleanPath(params.Path)); len(data) > protocol.PieceBytes {
			t.reading.Store(params.Path, data)
			agent.Untimed(t.ctx) // for good: reading and indexing take as long as the file is large
		}
	}
	rest := data[min(params.Offset, len(data)):]
	if params.Data = rest[:min(len(rest), protocol.PieceBytes)]; len(rest) < protocol.PieceBytes {
		t.reading.Delete(params.Path)
	}
	return fileAnswer(params.File, err)
}
