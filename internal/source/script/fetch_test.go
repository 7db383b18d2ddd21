package script

import (
	"context"
	"slices"
	"strings"
	"testing"

	"loupe/core/agent"
	"loupe/internal/runner/protocol"
)

// fetching plays a script that asks a question, makes the requests, prints their replies and asks again.
// With a log it is a replay. It returns the longer log and the requests that were really sent.
func fetching(t *testing.T, log agent.Log, lines ...string) (_ agent.Log, printed string, sent []string) {
	t.Helper()
	session := New(goScript(func(ctx context.Context, s *Session) error {
		_, _ = s.Input(ctx, "", "Ready?")
		for _, line := range lines {
			method, url, _ := strings.Cut(line, " ")
			response, err := s.Fetch(protocol.Request{Method: method, URL: url}, func() (*protocol.Response, error) {
				sent = append(sent, line)
				return &protocol.Response{Status: 200, Body: []byte("<" + url + ">")}, nil
			})
			if err != nil {
				return err
			}
			printed += string(response.Body)
		}
		_, err := s.Input(ctx, "", "Done?")
		return err
	}), new(effects).request(t))
	defer session.Close()
	log = slices.Clip(log)
	emit := func(event agent.Event) { log = append(log, event) }
	if log == nil {
		session.Begin(emit)
		session.Continue(new(effects).request(t), approving(log), emit)
	} else if err := session.Replay(stored(t, log), nil, emit); err != nil {
		t.Fatal(err)
	}
	return log, printed, sent
}

func TestARecordAnswersOnlyTheSameRequest(t *testing.T) {
	log, _, _ := fetching(t, nil, "GET a", "POST b")
	if _, printed, sent := fetching(t, log, "POST b", "GET c", "GET a"); printed != "<b><c><a>" || !slices.Equal(sent, []string{"GET c"}) {
		t.Errorf("a changed script got %s, and sent %q", printed, sent)
	}
}

func TestAReplayNeverRisksASecondEffect(t *testing.T) {
	whole, _, _ := fetching(t, nil, "POST pay?nonce=1")
	cut := whole[:1+slices.IndexFunc(whole, Announces)]
	for want, replay := range map[string]struct {
		log  agent.Log
		line string
	}{"differs from the requests": {whole, "POST pay?nonce=2"}, "does not hold the outcome": {cut, "POST pay?nonce=1"}} {
		log, _, sent := fetching(t, replay.log, replay.line)
		if failed, ok := log[len(log)-1].(*agent.RunError); !ok || !strings.Contains(failed.Message, want) || sent != nil {
			t.Errorf("sent %q, and ended with %+v", sent, log[len(log)-1])
		}
	}
}

func TestARestartedScriptRepeatsNothing(t *testing.T) {
	sent, pay := 0, protocol.Request{Method: "POST", URL: "pay"}
	send := func() (*protocol.Response, error) { sent++; return &protocol.Response{Body: []byte("paid")}, nil }
	session := New(goScript(nil), new(effects).request(t))
	_, _ = session.Fetch(pay, send)
	again := session.Again()
	if reply, err := again.Fetch(pay, send); err != nil || string(reply.Body) != "paid" || sent != 1 || again.MayWrite() {
		t.Errorf("got %v, %v, after %d requests", reply, err, sent)
	}
}
