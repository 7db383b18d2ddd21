package service

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"loupe/core/agent"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
	"loupe/internal/source"
	"loupe/internal/source/script"
)

func runMethods() Methods {
	return Methods{
		"run": (*Service).run, "resume": (*Service).resume, "call": (*Service).call,
		"request": (*Service).rebuildRequest, "fork": (*Service).fork,
	}
}

// launch reads a request whose source is to run, in the returned context.
func (s *Service) launch(ctx context.Context, r request) (_ context.Context, b *blueprint, err error) {
	b = s.read(r, running)
	if err := b.diagnostics.Err(); err != nil {
		return nil, nil, err
	}
	b.history, err = parseLog(r.Options.History)
	return b.withToolkits(b.withKnowledge(ctx)), b, err
}

// load builds b.agent from the source as a list of functions, which can be invoked
// in the returned context until release is called.
func (b *blueprint) load(ctx context.Context, use source.Use) (_ context.Context, call protocol.RunCall, release func(), err error) {
	if b.code.Executes() {
		b.factories = &factories{} // what they make lives in the runner
	} else if b.options.Restart {
		b.factories.forget()
	}
	session := source.Session{Scope: b.options.Scope, UserID: b.project.UserID, ID: b.project.SessionID}
	functions, err := b.code.Functions(ctx, session, use, b.options.Restart)
	if err != nil {
		return nil, call, nil, err
	}
	b.build(functions.Declared)
	if err := b.diagnostics.Err(); err != nil {
		functions.Release()
		return nil, call, nil, err
	}
	b.agent.Tools = slices.Insert(b.agent.Tools, 0, tool.Provider(functions))
	return runner.With(ctx, functions.Program), functions.Declared, functions.Release, nil
}

func (s *Service) run(ctx context.Context, r request) (any, error) {
	ctx, b, err := s.launch(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case b.code.IsScript():
		s.scripts.run(ctx, b, r.emit)
		return nil, nil
	}
	ctx, call, release, err := b.load(ctx, source.NewRun)
	if err != nil {
		return nil, err
	}
	defer release()
	in := b.input(call)
	if err := needPrompt(in); err != nil {
		return nil, err
	}
	for event := range b.agent.Stream(ctx, in) {
		r.emit(event)
	}
	return nil, nil
}

func (s *Service) resume(ctx context.Context, r request) (any, error) {
	events, err := parseLog([]byte(r.param("events").Raw))
	if err != nil {
		return nil, err
	}
	var decisions map[string]agent.Decision
	if given := r.param("decisions"); given.Exists() {
		if err := json.Unmarshal([]byte(given.Raw), &decisions); err != nil {
			return nil, fmt.Errorf("the decisions cannot be read: %w", err)
		}
	}
	ctx, b, err := s.launch(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case b.code.IsScript():
		return nil, s.scripts.resume(ctx, b, events, decisions, r.emit)
	}
	ctx, _, release, err := b.load(ctx, source.SameRun)
	if err != nil {
		return nil, err
	}
	defer release()
	for event := range b.agent.Resume(ctx, slices.Concat(b.history, events), decisions) {
		r.emit(event)
	}
	return nil, nil
}

// CallResult is the outcome of a call by hand.
type CallResult struct {
	// Either Result or Error is set, to the text that the model would get.
	Result *string `json:"result,omitempty"`
	Error  string  `json:"error,omitempty"`
	// Events hold what the call printed and changed.
	Events agent.Log `json:"events"`
}

func (s *Service) call(ctx context.Context, r request) (any, error) {
	ctx, b, err := s.launch(ctx, r)
	if err != nil {
		return nil, err
	}
	ctx, _, release, err := b.load(ctx, source.Aside)
	if err != nil {
		return nil, err
	}
	defer release()
	if b.code.IsScript() { // so that the tool can make runs of its own
		ctx = script.WithRuns(ctx, b.scriptRequest(ctx))
	}
	b.offerEverything()
	// The arguments are text, so that large integers survive JavaScript.
	outcome, log, err := b.agent.Call(ctx, b.input(protocol.RunCall{}), r.param("name").Str, r.param("arguments").Str)
	result := CallResult{outcome.Result, outcome.Error, log}
	if err != nil {
		result = CallResult{Error: err.Error(), Events: log}
	}
	encoded, err := jsonutil.Marshal(result)
	return encodedResult(r.keys().Mask(encoded)), err
}
