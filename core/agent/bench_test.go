package agent_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
)

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkMemoryOfTurns reports what a run and its log hold at the last request.
func BenchmarkMemoryOfTurns(b *testing.B) {
	for _, turns := range []int{500, 5000} {
		b.Run(fmt.Sprint(turns), func(b *testing.B) {
			var held float64
			for b.Loop() {
				a, model := scripted(tool.List{add}, slices.Repeat([]turn{{`add {"a":1,"b":2}`}}, turns)...)
				a.MaxTurns = turns + 1
				before := liveBytes()
				model.before = func(_ context.Context, request chat.Request, _ func(chat.Progress)) error {
					if model.requests = nil; len(request.Messages) > 2*turns {
						held = liveBytes() - before
					}
					return nil
				}
				if _, err := a.Run(b.Context(), agent.Input{Prompt: "Go."}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(held/float64(turns), "held-B/turn")
		})
	}
}
