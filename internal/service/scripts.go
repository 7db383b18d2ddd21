package service

import (
	"context"
	"slices"
	"sync"

	"loupe/core/agent"
	"loupe/internal/diag"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/script"
)

// maxWaiting is how many paused scripts keep their runners. Older ones are replayed.
const maxWaiting = 3

// waitingScripts holds the scripts whose pause is with the user.
type waitingScripts struct {
	mu      sync.Mutex
	waiting []liveScript
}

// liveScript is a session, with what its factories have made.
type liveScript struct {
	*script.Session
	code      string
	factories *factories
}

func (p *waitingScripts) run(ctx context.Context, b *blueprint, emit func(agent.Event)) {
	s := p.newScript(ctx, b)
	s.Begin(p.keeping(s, emit))
}

func (p *waitingScripts) resume(ctx context.Context, b *blueprint, events agent.Log, decisions map[string]agent.Decision, emit func(agent.Event)) error {
	s, alive := p.takeWaiting(b.project.Source.Code, events)
	if !alive {
		s = p.newScript(ctx, b)
		return s.Replay(events, decisions, p.keeping(s, emit))
	}
	b.factories = s.factories
	s.Continue(b.scriptRequest(ctx), decisions, p.keeping(s, emit))
	return nil
}

func (p *waitingScripts) newScript(ctx context.Context, b *blueprint) liveScript {
	b.factories = &factories{} // what they make lives in the script's runner
	return liveScript{script.New(b.code.Script(), b.scriptRequest(ctx)), b.project.Source.Code, b.factories}
}

// keeping returns an emit that keeps the script if it pauses. It does so before
// the page hears of the pause, since the decision may come at once.
func (p *waitingScripts) keeping(s liveScript, emit func(agent.Event)) func(agent.Event) {
	return func(event agent.Event) {
		if _, paused := event.(*agent.RunPaused); paused && event.Head().ParentRunID == "" {
			p.keep(s)
		}
		emit(event)
	}
}

func (p *waitingScripts) keep(s liveScript) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiting = append(p.waiting, s); len(p.waiting) > maxWaiting {
		p.waiting[0].Close()
		p.waiting = slices.Delete(p.waiting, 0, 1)
	}
}

func (p *waitingScripts) takeWaiting(code string, events agent.Log) (liveScript, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, s := range p.waiting {
		if s.code == code && s.WaitsAt(events) {
			p.waiting = slices.Delete(p.waiting, i, i+1)
			return s, true
		}
	}
	return liveScript{}, false
}

func (b *blueprint) scriptRequest(ctx context.Context) script.Request {
	return script.Request{Context: ctx, BuildAgent: b.buildAgent, History: b.history, Limit: b.code.Limit}
}

// buildAgent builds the agent of one run call, on a copy of the blueprint.
func (b *blueprint) buildAgent(call protocol.RunCall, first bool) (*agent.Agent, agent.Input, diag.List) {
	own := *b
	own.diagnostics = nil
	own.build(call)
	if !first {
		in := agent.Input{
			Prompt: call.Prompt, Media: call.Media, UserID: call.UserID, SessionID: call.SessionID,
			SessionState: anyValues(call.SessionState), Memories: call.Memories,
		}
		return own.agent, in, own.diagnostics
	}
	in := own.input(call)
	if err := needPrompt(in); err != nil {
		own.diagnostics.Add(diag.Error, 0, "%v", err)
	}
	return own.agent, in, own.diagnostics
}
