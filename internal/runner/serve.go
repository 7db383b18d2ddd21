package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"loupe/core/agent"
	"loupe/core/fetch"
	"loupe/core/tool"
	"loupe/internal/host"
	"loupe/internal/runner/protocol"
	"loupe/internal/runner/rpc"
)

// handlers serve the runner. It runs a stranger's code, so it gets nothing
// except on behalf of a task that is under way.
func (p *Process) handlers() map[string]rpc.Handler {
	return map[string]rpc.Handler{
		"started": rpc.Listen(p.started),
		"output":  rpc.Listen(p.output),
		"died":    rpc.Listen(p.died),
		"context": rpc.Handle(p.context),
		"next":    rpc.Handle(p.next),
		"fetch":   rpc.Handle(p.fetch),
		"run":     rpc.Handle(p.run),
		"ask":     rpc.Handle(p.ask),
		"input":   rpc.Handle(p.input),
		"list":    rpc.Handle(p.list),
		"read":    rpc.Handle(p.read),
		"write":   rpc.Handle(p.write),
		"remove":  rpc.Handle(p.remove),
	}
}

func (p *Process) task(id int) (*task, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.tasks[id]; t != nil {
		return t, nil
	}
	return nil, errors.New("the call that started this has ended")
}

func (p *Process) started(params protocol.Task) {
	if t, err := p.task(params.Task); err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.began = append(p.began, t)
	}
}

func (p *Process) output(params protocol.Output) {
	switch t, err := p.task(params.Task); {
	case err != nil:
	case t.script != nil:
		t.script.Print(params.Text)
	default:
		agent.Printf(t.ctx, "%s", params.Text)
	}
}

func (p *Process) died(params protocol.Death) {
	p.kill(fmt.Errorf("the runner crashed and its variables are reset: %.2000s", params.Reason))
}

func (p *Process) context(params protocol.Task) (*tool.RunContext, error) {
	t, err := p.task(params.Task)
	switch {
	case err != nil:
		return nil, err
	case t.runContext == nil:
		return nil, errors.New("there is no run context here")
	}
	return t.runContext(), nil
}

func (p *Process) next(params protocol.Next) (protocol.Outcome, error) {
	var outcome protocol.Outcome
	t, err := p.task(params.Task)
	if err != nil || t.next == nil {
		return outcome, errors.New("next can be called only while its hook runs")
	}
	arguments, err := protocol.ParseArguments(params.Arguments)
	if err == nil && params.Session != nil {
		err = params.Session.Into(t.runContext())
	}
	if err != nil {
		return outcome, err
	}
	var result any
	result, t.nextErr = t.next(arguments)
	outcome = outcomeOf(result, t.nextErr)
	if params.Session != nil {
		outcome.Session, err = protocol.SessionOf(t.runContext())
	}
	return outcome, err
}

func outcomeOf(result any, err error) protocol.Outcome {
	var outcome protocol.Outcome
	if err == nil {
		outcome.Value, err = protocol.MarshalValue(result)
	}
	outcome.Failure = protocol.FailureOf(err)
	return outcome
}

func (p *Process) fetch(params protocol.Request) (*protocol.Response, error) {
	t, err := p.task(params.Task)
	if err != nil {
		return nil, err
	}
	if t.script != nil {
		return t.script.Fetch(params, func() (*protocol.Response, error) { return broker(t.ctx, params) })
	}
	return broker(t.ctx, params)
}

var errRequestTimeout = errors.New("the request timed out")

func broker(ctx context.Context, params protocol.Request) (*protocol.Response, error) {
	if params.TimeoutSeconds > 0 {
		resume := agent.Untimed(ctx)
		err := host.From(ctx).Permit(ctx, params.URL)
		resume()
		if err != nil {
			return nil, err
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(min(params.TimeoutSeconds, 3600)*float64(time.Second)), errRequestTimeout)
		defer cancel()
	}
	response, err := host.Broker(ctx, fetch.Request{Method: params.Method, URL: params.URL, Header: params.Header, Body: params.Body})
	if errors.Is(err, errRequestTimeout) {
		return nil, errRequestTimeout
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, protocol.MaxFileBytes+1))
	if len(body) > protocol.MaxFileBytes {
		return nil, errors.New("the response is larger than the limit of 50 MB")
	}
	redirectedTo := response.Header[host.RedirectedTo]
	delete(response.Header, host.RedirectedTo)
	return &protocol.Response{Status: response.Status, Header: response.Header, Body: body, RedirectedTo: redirectedTo}, err
}

func (p *Process) list(params protocol.Task) ([]host.FileInfo, error) {
	t, err := p.task(params.Task)
	if err != nil {
		return nil, err
	}
	return host.From(t.ctx).ListFiles(t.ctx)
}

// writer is the task, if its changes are to reach the workspace.
func (p *Process) writer(id int) (*task, error) {
	t, err := p.task(id)
	if err == nil && t.script != nil && !t.script.MayWrite() {
		return nil, errors.New("the change was made before the script was replayed")
	}
	return t, err
}

func (p *Process) read(params protocol.File) (protocol.File, error) {
	t, err := p.task(params.Task)
	if err == nil {
		params.Data, err = host.From(t.ctx).ReadFile(t.ctx, host.CleanPath(params.Path))
	}
	return fileAnswer(params, err)
}

func (p *Process) write(params protocol.File) (protocol.File, error) {
	t, err := p.writer(params.Task)
	switch {
	case err != nil:
	case len(params.Data) > protocol.MaxFileBytes:
		err = protocol.ErrFileTooLarge
	default:
		err = host.From(t.ctx).WriteFile(t.ctx, host.CleanPath(params.Path), params.Data)
	}
	return fileAnswer(protocol.File{Path: params.Path}, err)
}

func (p *Process) remove(params protocol.File) (protocol.File, error) {
	t, err := p.writer(params.Task)
	if err == nil {
		err = host.From(t.ctx).RemoveFile(t.ctx, host.CleanPath(params.Path))
	}
	return fileAnswer(params, err)
}

func fileAnswer(file protocol.File, err error) (protocol.File, error) {
	if file.Missing = errors.Is(err, fs.ErrNotExist); file.Missing {
		err = nil
	}
	return file, err
}
