package search_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"loupe/core/tool"
	"loupe/tools/search"
)

// BenchmarkLargeFile indexes 50 MB. Run one case to a process: the memory that it
// reports is all that the process has taken, the file included.
func BenchmarkLargeFile(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, word := range map[string]func([]byte) []byte{
		"ASCII":   func(text []byte) []byte { return fmt.Appendf(text, "%x ", random.IntN(1<<18)) },
		"Chinese": func(text []byte) []byte { return fmt.Appendf(text, "%c", 0x4E00+random.IntN(4000)) },
	} {
		b.Run(name, func(b *testing.B) {
			text := make([]byte, 0, 50<<20)
			for len(text) < cap(text)-100 {
				text = word(text)
			}
			files := fstest.MapFS{"a.txt": {Data: append(text, " "+needle...)}}
			for b.Loop() {
				kit, _ := search.New("TXTSearchTool", search.Options{Files: files, TXT: "a.txt"})
				var again time.Time
				for range 2 {
					again = time.Now()
					if _, err := kit.Tools[0].Run(b.Context(), &tool.Call{Arguments: map[string]any{"search_query": "lighthouse 灯塔"}}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(time.Since(again).Seconds(), "s/second-search")
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "MB")
		})
	}
}
