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
}

func (j *job) cacheKey(arguments json.RawMessage) string {
	parts := []any{j.tool.Name, j.tool.Revision, string(j.tool.Parameters), arguments}
	if start := j.run.state.start; len(j.tool.Hidden) > 0 {
		parts = append(parts, start.UserID, start.SessionID, start.Media)
	}
	sum := sha256.Sum256(jsonutil.Must(parts))
	return hex.EncodeToString(sum[:])
}

func (j *job) cache() Cache {
	if j.run.agent.Cache != nil {
		return j.run.agent.Cache
	}
	return defaultCache{&j.run.agent.results}
}

func (j *job) recall(ctx context.Context, key string) (value any, found bool) {
	data, err := j.cache().Get(ctx, j.tool.CacheDir, key)
	if err != nil {
		Noticef(ctx, "The cache could not be read, so %s runs: %v", j.tool.Name, err)
	}
	var entry cacheEntry
	if json.Unmarshal(data, &entry) != nil || entry.Version != cacheEntryVersion ||
		time.Since(time.UnixMilli(entry.Time)).Seconds() >= cmp.Or(j.tool.CacheTTL, defaultCacheTTL) {
		return nil, false
	}
	if entry.IsJSON {
		return json.RawMessage(entry.Text), true
	}
	return entry.Text, true
}

func (j *job) remember(ctx context.Context, key string, value any) {
	text, err := tool.Text(value)
	if err != nil {
		return // the call fails with this error
	}
	_, isString := value.(string)
	entry := cacheEntry{cacheEntryVersion, time.Now().UnixMilli(), text, !isString && json.Valid([]byte(text))}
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
