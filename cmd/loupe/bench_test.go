//go:build unix

package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

const (
	benchCases, benchTools, benchConcurrency = 10_000, 20, 16
	mostMegabytes                            = 200
)

// BenchmarkTenThousandTrials gives the same cases and tools to the programs in
// LOUPE_BENCH_CLI and LOUPE_BENCH_PROMPTFOO, which ./build.sh bench sets.
func BenchmarkTenThousandTrials(b *testing.B) {
	loupe, promptfoo := os.Getenv("LOUPE_BENCH_CLI"), os.Getenv("LOUPE_BENCH_PROMPTFOO")
	if loupe == "" || promptfoo == "" {
		b.Skip("run ./build.sh bench")
	}
	r := &rig{dir: b.TempDir()}
	server := httptest.NewServer(mock(&r.requests, ""))
	defer server.Close()
	r.origin = server.URL

	var code strings.Builder
	for i := range benchTools {
		fmt.Fprintf(&code, "// Job%d does one job on an order.\nfunc Job%[1]d(id int) {}\n", i)
	}
	var cases, tests []params
	for i := range benchCases {
		tool := fmt.Sprint("job", i%benchTools)
		prompt := fmt.Sprintf(`%s {"id": %d}`, tool, i)
		cases = append(cases, params{"prompt": prompt, "tool": tool})
		tests = append(tests, params{"vars": params{"prompt": prompt}, "assert": []params{{"type": "tool-call-f1", "value": []string{tool}}}})
	}
	project := r.save(b, "project.json", params{
		"version": 1, "source": params{"language": "go", "code": code.String()}, "model": params{"base_url": r.origin + "/v1", "id": "m"},
		"experiment": params{"cases": cases, "repeats": 1, "concurrency": benchConcurrency},
	})
	tools, err := exec.Command(loupe, "schema", project).Output()
	if err != nil {
		b.Fatal(err)
	}
	provider := params{"id": "openai:chat:m", "config": params{"apiBaseUrl": r.origin + "/v1", "apiKey": "none", "tools": gjson.ParseBytes(tools).Value()}}
	config := r.save(b, "promptfoo.json", params{"prompts": []string{"{{prompt}}"}, "providers": []params{provider}, "tests": tests, "sharing": false})

	b.Run("loupe", func(b *testing.B) {
		if peak := r.measure(b, loupe, "test", project, "--junit", "junit.xml"); peak >= mostMegabytes {
			b.Errorf("it took %.0f MB, and must stay under %d", peak, mostMegabytes)
		}
	})
	b.Run("promptfoo", func(b *testing.B) {
		r.measure(b, promptfoo, "eval", "--config", config, "--max-concurrency", fmt.Sprint(benchConcurrency),
			"--no-cache", "--no-share", "--no-write", "--no-table", "--no-progress-bar")
	})
}

// rig is a folder and a mock for the programs under measure.
type rig struct {
	dir, origin string
	requests    lineCounter
}

type lineCounter struct{ atomic.Int64 }

func (c *lineCounter) Write(line []byte) (int, error) { c.Add(1); return len(line), nil }

func (r *rig) save(b *testing.B, name string, content params) string {
	path := filepath.Join(r.dir, name)
	if err := os.WriteFile(path, jsonutil.Must(content), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// measure returns a program's peak of memory in megabytes. Either exits 0 only if every case passes.
func (r *rig) measure(b *testing.B, program string, args ...string) (peak float64) {
	for b.Loop() {
		r.requests.Store(0)
		command := exec.Command(program, args...)
		command.Dir, command.Env = r.dir, []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + r.dir,
			"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1", "PROMPTFOO_DISABLE_REMOTE_GENERATION=1",
			// promptfoo still reports that its telemetry is off. The mock is no proxy, so that goes no further.
			"HTTP_PROXY=" + r.origin, "HTTPS_PROXY=" + r.origin, "NO_PROXY=127.0.0.1",
		}
		if output, err := command.CombinedOutput(); err != nil || r.requests.Load() != benchCases {
			b.Fatalf("%v after %d requests:\n%s", err, r.requests.Load(), output[max(0, len(output)-2000):])
		}
		usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
		if peak = float64(usage.Maxrss) / 1e6; runtime.GOOS != "darwin" { // the others count in kibibytes
			peak *= 1024
		}
		b.ReportMetric(peak, "peak-MB")
		b.ReportMetric((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), "cpu-s")
	}
	return peak
}
