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

// Toolkits manages the runner of the built-in toolkits, those of the libraries
// that it uses, and that of MCP. Each starts on first use. The zero value is ready.
type Toolkits struct{ own, mcp, pdf, postgres resident }

// resident is a runner that stays for as long as it works.
type resident struct {
	starting lock
	process  *process
}

func (r *resident) ready(ctx context.Context, name string, extra ...func(*process, map[string]rpc.Handler)) (_ *process, err error) {
	defer agent.Untimed(ctx)()
	if err := r.starting.acquire(ctx); err != nil {
		return nil, err
	}
	defer r.starting.release()
	if !r.process.alive() {
		r.process, err = start(ctx, name, extra...)
	}
	return r.process, err
}

// Call runs one of a toolkit's tools.
func (k *Toolkits) Call(ctx context.Context, toolkit protocol.Toolkit, name string, call *tool.Call) (any, error) {
	arguments, err := jsonutil.Marshal(call.Arguments)
	if err != nil {
		return nil, err
	}
	return k.invoke(ctx, call.Name, protocol.Invocation{Role: protocol.Tool, Toolkit: &toolkit, Function: name, Arguments: arguments})
}

// Ask makes an invocation of the role [protocol.Provide] or [protocol.Sample], and decodes its value into answer.
func (k *Toolkits) Ask(ctx context.Context, invocation protocol.Invocation, answer any) error {
	value, err := k.invoke(ctx, invocation.Toolkit.Name, invocation)
	if err != nil {
		return err
	}
	encoded, _ := jsonutil.Marshal(value) // a string or valid JSON
	return json.Unmarshal(encoded, answer)
}

func (k *Toolkits) invoke(ctx context.Context, label string, invocation protocol.Invocation) (any, error) {
	runner, name := &k.own, "toolkits"
	if invocation.Toolkit.URL != "" {
		runner, name = &k.mcp, "mcp"
	}
	p, err := runner.ready(ctx, name, func(p *process, handlers map[string]rpc.Handler) {
		handlers["piece"] = rpc.Handle(p.piece)
		handlers["library"] = rpc.Handle(func(call protocol.LibraryCall) (json.RawMessage, error) { return k.library(p, call) })
	})
	if err != nil {
		return nil, err
	}
	outcome, err := p.invoke(&task{ctx: ctx, label: label}, invocation)
	if err == nil {
		err = outcome.Failure.Err()
	}
	return resultOf(outcome.Value), err
}

func (k *Toolkits) library(asker *process, call protocol.LibraryCall) (answer json.RawMessage, err error) {
	t, err := asker.task(call.Task)
	library := map[string]*resident{"pdf": &k.pdf, "postgres": &k.postgres}[call.Library]
	if err != nil || library == nil {
		return nil, errors.Join(err, fmt.Errorf("the library %q cannot be used", call.Library))
	}
	p, err := library.ready(t.ctx, call.Library)
	if err != nil {
		return nil, err
	}
	if err = p.peer.Call(t.ctx, "serve", call.Request, &answer); t.ctx.Err() != nil {
		p.kill(errors.New("the library was stopped with the call that used it"))
	}
	return answer, err
}

// piece serves a file, which it keeps on the task from its first piece to its last.
func (p *process) piece(params protocol.Piece) (protocol.File, error) {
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
