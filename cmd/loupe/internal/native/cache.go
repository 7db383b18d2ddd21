package native

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// cacheFolder is hidden, so that entries are out of a model's reach, and are no
// change to the workspace on which a cached result depends.
const cacheFolder = ".loupe-cache"

// cache keeps tools' results in their cache_dir or, with none, until the command ends.
type cache struct{ memory sync.Map }

// Get implements agent.Cache.
func (c *cache) Get(_ context.Context, dir, key string) (entry []byte, err error) {
	if dir == "" {
		kept, _ := c.memory.Load(key)
		entry, _ = kept.([]byte)
		return entry, nil
	}
	err = inCacheDir(dir, func(root *os.Root, folder string) (err error) {
		entry, err = root.ReadFile(filepath.Join(folder, key+".json"))
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entry, err
}

// Put implements agent.Cache.
func (c *cache) Put(_ context.Context, dir, key string, entry []byte) error {
	if dir == "" {
		c.memory.Store(key, entry)
		return nil
	}
	return inCacheDir(dir, func(root *os.Root, folder string) error {
		if err := root.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		// A reader that meets a half-written file finds invalid JSON, which is a miss.
		return root.WriteFile(filepath.Join(folder, key+".json"), entry, 0o600)
	})
}

func inCacheDir(dir string, use func(root *os.Root, folder string) error) error {
	if !filepath.IsLocal(dir) {
		return fmt.Errorf("cache_dir must be a relative path inside the working directory, not %s", dir)
	}
	root, err := os.OpenRoot(".")
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root, filepath.Join(dir, cacheFolder))
}
