package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"loupe/core/internal/recent"
	"loupe/core/tool"
	"loupe/internal/jsonutil"
)

// Cache keeps tool results. Dir is the tool's CacheDir, and a key is safe as a
// file name. An error is logged as a [Notice], and the run goes on without it.
type Cache interface {
	// Get returns nil for a key that it does not hold.
	Get(ctx context.Context, dir, key string) ([]byte, error)
	Put(ctx context.Context, dir, key string, entry []byte) error
}

const (
	cacheEntryVersion = 1
	defaultCacheTTL   = 3600
	maxCachedBytes    = 64 << 20
)

type cacheEntry struct {
	Version int `json:"version"`
	// Time is in milliseconds since 1970.
	Time int64 `json:"time"`
	// Text is the result as the model got it, and IsJSON says that it encodes a value.
	Text   string `json:"text"`
	IsJSON bool   `json:"is_json"`
	// ByContext stands in place of a result: the call read the run context, so its
	// results are under keys that include that.
	ByContext bool `json:"by_context,omitempty"`
}

// invokeCached reuses a result only for a call that can see what the first one saw.
// A call that changes the session or its files is not kept, since a hit would not.
func (j *job) invokeCached(ctx context.Context, call *tool.Call, arguments json.RawMessage) (any, error) {
	key, err := j.cacheKey(ctx, arguments)
	if err != nil {
		Noticef(ctx, "The cache cannot be used, so %s runs: %v", j.tool.Name, err)
		return j.invoke(ctx, call)
	}
	entry, found := j.recall(ctx, key)
	if found && entry.ByContext {
		entry, found = j.recall(ctx, key+"-"+call.RunContext().Fingerprint())
	}
	if j.cached.Store(found); found && entry.IsJSON {
		return json.RawMessage(entry.Text), nil
	} else if found {
		return entry.Text, nil
	}

	var seen atomic.Pointer[string]
	watched := *call
	watched.RunContext = sync.OnceValue(func() *tool.RunContext {
		seen.Store(new(call.RunContext().Fingerprint()))
		return call.RunContext()
	})
	value, err := j.invoke(ctx, &watched)
	if err != nil {
		return value, err
	}
	if after, _ := j.cacheKey(ctx, arguments); after != key {
		return value, nil
	}
	if fingerprint := seen.Load(); fingerprint != nil {
		if *fingerprint != call.RunContext().Fingerprint() {
			return value, nil
		}
		j.remember(ctx, key, cacheEntry{ByContext: true})
		key += "-" + *fingerprint
	}
	if text, err := tool.Text(value); err == nil { // or else the call fails with this error
		_, isString := value.(string)
		j.remember(ctx, key, cacheEntry{Text: text, IsJSON: !isString && json.Valid([]byte(text))})
	}
	return value, nil
}

func (j *job) cacheKey(ctx context.Context, arguments json.RawMessage) (string, error) {
	parts := []any{j.tool.Name, j.tool.Revision, string(j.tool.Parameters), arguments}
	if j.tool.Reads != nil {
		defer Untimed(ctx)()
		read, err := j.tool.Reads(ctx)
		if err != nil {
			return "", err
		}
		parts = append(parts, read)
	}
	sum := sha256.Sum256(jsonutil.Must(parts))
	return hex.EncodeToString(sum[:]), nil
}

func (j *job) cache() Cache {
	if j.run.agent.Cache != nil {
		return j.run.agent.Cache
	}
	return defaultCache{&j.run.agent.results}
}

func (j *job) recall(ctx context.Context, key string) (entry cacheEntry, found bool) {
	data, err := j.cache().Get(ctx, j.tool.CacheDir, key)
	if err != nil {
		Noticef(ctx, "The cache could not be read, so %s runs: %v", j.tool.Name, err)
	}
	found = json.Unmarshal(data, &entry) == nil && entry.Version == cacheEntryVersion &&
		time.Since(time.UnixMilli(entry.Time)).Seconds() < cmp.Or(j.tool.CacheTTL, defaultCacheTTL)
	return entry, found
}

func (j *job) remember(ctx context.Context, key string, entry cacheEntry) {
	entry.Version, entry.Time = cacheEntryVersion, time.Now().UnixMilli()
	if err := j.cache().Put(ctx, j.tool.CacheDir, key, jsonutil.Must(entry)); err != nil {
		Noticef(ctx, "The result of %s could not be cached: %v", j.tool.Name, err)
	}
}

type defaultCache struct{ memory *recent.Cache[[]byte] }

func (c defaultCache) Get(_ context.Context, dir, key string) ([]byte, error) {
	if dir == "" {
		entry, _ := c.memory.Get(key)
		return entry, nil
	}
	entry, err := os.ReadFile(filepath.Join(dir, key+".json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entry, err
}

func (c defaultCache) Put(_ context.Context, dir, key string, entry []byte) error {
	if dir == "" {
		c.memory.Put(key, entry, float64(len(key)+len(entry))/maxCachedBytes)
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// A reader that meets a half-written file finds invalid JSON, which is a miss.
	return os.WriteFile(filepath.Join(dir, key+".json"), entry, 0o600)
}
