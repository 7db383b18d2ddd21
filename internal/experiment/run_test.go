package experiment

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"loupe/core/chat"
)

// endpointModel takes a second over each request, and notes the second in which each began.
type endpointModel struct {
	chat.Model
	mu     sync.Mutex
	starts []int
	// first is called with the first request. Status, unless 0, fails all of them.
	first  func(progress func(chat.Progress))
	status int
}

func (m *endpointModel) Complete(ctx context.Context, _ chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	m.mu.Lock()
	m.starts = append(m.starts, time.Now().Second())
	isFirst := len(m.starts) == 1
	m.mu.Unlock()
	if time.Sleep(time.Second / 2); isFirst && m.first != nil {
		m.first(progress)
	}
	if time.Sleep(time.Second / 2); m.status != 0 {
		return chat.Reply{Status: m.status}, errors.New("refused")
	}
	return chat.Reply{}, ctx.Err()
}

func unmade(int, int) []*Trial { return nil }

func TestOneWaitHoldsBackEveryRequestAndFewerStartAfterwards(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &endpointModel{first: func(progress func(chat.Progress)) { progress(chat.Notice{Wait: 5 * time.Second}) }}
		var last TrialProgress
		err := design(t, 1, 11, 1, unmade).Run(t.Context(), []chat.Model{model}, func(progress TrialProgress) { last = progress })
		if got := fmt.Sprint(model.starts); err != nil || got != "[0 0 0 0 5 5 5 6 6 6 6]" || last.Done != 11 || !last.Slowed {
			t.Error(got, last, err)
		}
	})
}

func TestARunStopsEarly(t *testing.T) {
	for status, want := range map[int]string{401: "[0] Stopped early at “v0”: refused", 429: "[0 6 12 18 24] Stopped early at “v0”: 5 failures in a row"} {
		synctest.Test(t, func(t *testing.T) {
			e, model := design(t, 1, 9, 1, unmade), &endpointModel{status: status}
			e.concurrency = 1
			err := e.Run(t.Context(), []chat.Model{model}, func(TrialProgress) {})
			if got := fmt.Sprint(model.starts, err); !strings.HasPrefix(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestACancelledRunKeepsNoFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
		defer cancel()
		e := design(t, 1, 20, 1, unmade)
		err := e.Run(ctx, []chat.Model{&endpointModel{}}, func(TrialProgress) {})
		if r := e.Report(); err != nil || r.Pending != 16 || r.Scores[0].Failed != 0 {
			t.Error(r.Plan, err)
		}
	})
}
