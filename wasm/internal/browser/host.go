//go:build js

package browser

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"strings"
	"syscall/js"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/jsonutil"
	"loupe/wasm/internal/bridge"
)

// browser is a host.Host over the worker's object of the same shape
// (hostFor in web/src/api/engine/worker.ts).
type browser struct{ js.Value }

func (b browser) await(ctx context.Context, method string, args ...any) (js.Value, error) {
	return bridge.Await(ctx, b.Call(method, args...))
}

func (b browser) Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	return b.exchange(ctx, "fetch", request)
}

func (b browser) FetchForTool(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	return b.exchange(ctx, "fetchForTool", request)
}

func (b browser) FetchLocalModel(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	return b.exchange(ctx, "fetchLocalModel", request)
}

func (b browser) exchange(ctx context.Context, method string, request fetch.Request) (*fetch.Response, error) {
	headers := jsonutil.Must(request.Header)
	exchange := b.Call(method, request.Method, request.URL, string(headers), bridge.ToJS(request.Body))
	body := &responseBody{ctx: ctx, exchange: exchange}
	head, err := bridge.Await(ctx, exchange.Get("head"))
	if err != nil {
		_ = body.Close()
		return nil, err
	}
	response := &fetch.Response{Status: head.Index(0).Int(), Header: map[string]string{}, Body: body}
	for lines := strings.Split(head.Index(1).String(), "\n"); len(lines) > 1; lines = lines[2:] {
		response.Header[lines[0]] = lines[1]
	}
	if opening := head.Index(2); !opening.IsUndefined() {
		body.unread = bridge.ToGo(opening)
	}
	return response, nil
}

type responseBody struct {
	ctx      context.Context
	exchange js.Value
	unread   []byte
}

func (r *responseBody) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		piece, err := bridge.Await(r.ctx, r.exchange.Call("read"))
		switch {
		case err != nil:
			return 0, err
		case piece.IsUndefined():
			return 0, io.EOF
		case piece.Length() <= len(into):
			return js.CopyBytesToGo(into, piece), nil
		}
		r.unread = bridge.ToGo(piece)
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *responseBody) Close() error {
	r.exchange.Call("close", r.ctx.Err() != nil)
	return nil
}

func (b browser) Permit(ctx context.Context, url string) error {
	_, err := b.await(ctx, "permit", url)
	return err
}

func (b browser) PlayModel(ctx context.Context, body []byte) ([]byte, error) {
	reply, err := b.await(ctx, "playModel", string(body))
	if err != nil {
		return nil, err
	}
	return []byte(reply.String()), nil
}

func (b browser) ListFiles(ctx context.Context) (files []host.FileInfo, err error) {
	list, err := b.await(ctx, "listFiles")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(list.String()), &files)
	return files, err
}

func (b browser) ReadFile(ctx context.Context, path string) ([]byte, error) {
	data, err := b.await(ctx, "readFile", path)
	switch {
	case err != nil:
		return nil, err
	case data.IsUndefined():
		return nil, fs.ErrNotExist
	}
	return bridge.ToGo(data), nil
}

func (b browser) WriteFile(ctx context.Context, path string, data []byte) error {
	_, err := b.await(ctx, "writeFile", path, bridge.ToJS(data))
	return err
}

func (b browser) RemoveFile(ctx context.Context, path string) error {
	existed, err := b.await(ctx, "removeFile", path)
	if err == nil && !existed.Bool() {
		return fs.ErrNotExist
	}
	return err
}

func (b browser) Get(ctx context.Context, dir, key string) ([]byte, error) {
	entry, err := b.await(ctx, "cacheGet", dir, key)
	if err != nil || entry.IsUndefined() {
		return nil, err
	}
	return []byte(entry.String()), nil
}

func (b browser) Put(ctx context.Context, dir, key string, entry []byte) error {
	_, err := b.await(ctx, "cachePut", dir, key, string(entry))
	return err
}

func (b browser) StartRunner(ctx context.Context, language string, receive func([]byte)) (host.Runner, error) {
	r := &runnerPort{listener: js.FuncOf(func(_ js.Value, args []js.Value) any {
		receive(bridge.FromText(args[0]))
		return nil
	})}
	r.port = b.Call("startRunner", language, r.listener)
	if _, err := bridge.Await(ctx, r.port.Get("ready")); err != nil {
		r.Kill()
		return nil, err
	}
	return r, nil
}

type runnerPort struct {
	port     js.Value
	listener js.Func
}

func (r *runnerPort) Send(message []byte) { r.port.Call("send", bridge.ToText(message)) }

func (r *runnerPort) Kill() {
	r.port.Call("kill")
	r.listener.Release()
}
