package controls

import (
	"context"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/internal/host"
)

type countingHost struct {
	*bench
	started int
}

func (h *countingHost) StartRunner(ctx context.Context, name string, receive func([]byte)) (host.Runner, error) {
	h.started++
	return h.bench.StartRunner(ctx, name, receive)
}

func TestTheRunnerThatDescribesGoForAnSDKIsRenewed(t *testing.T) {
	const params = `{"project": {"version": 1, "source": {"language": "go",
		"code": "import \"google.golang.org/adk/tool\"\nfunc Ping(tool.Context, struct{}) (int, error) { return 1, nil }"}}}`
	h := &countingHost{bench: newBench(t)}
	for range 31 {
		h.same(gjson.GetBytes(h.service.Handle(host.With(t.Context(), h), "describe", []byte(params), nil), "result.tools.#.function.name"), `["ping"]`)
	}
	h.same(h.started, "2")
}
