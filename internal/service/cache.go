package service

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"loupe/internal/host"
)

// hostCache keeps results with the host of whichever request is asking.
type hostCache struct{}

func (hostCache) Get(ctx context.Context, dir, key string) ([]byte, error) {
	return host.From(ctx).Get(ctx, dir, key)
}

func (hostCache) Put(ctx context.Context, dir, key string, entry []byte) error {
	return host.From(ctx).Put(ctx, dir, key, entry)
}

// digests spares reading a file again until it changes. A version lasts only as
// long as the host, and a cached result longer, so its key needs the content.
type digests struct {
	mu     sync.Mutex
	latest map[host.FileInfo][sha256.Size]byte
}

// ofWorkspace changes with the name or content of any file that a tool can read.
func (d *digests) ofWorkspace(ctx context.Context) (string, error) {
	files, err := host.From(ctx).ListFiles(ctx)
	if err != nil {
		return "", err
	}
	slices.SortFunc(files, func(a, b host.FileInfo) int { return strings.Compare(a.Path, b.Path) })
	d.mu.Lock()
	defer d.mu.Unlock()
	present, whole := map[host.FileInfo][sha256.Size]byte{}, sha256.New()
	for _, file := range files {
		digest, known := d.latest[file]
		if !known {
			data, err := host.From(ctx).ReadFile(ctx, file.Path)
			if err != nil {
				return "", err
			}
			digest = sha256.Sum256(data)
		}
		present[file] = digest
		fmt.Fprintf(whole, "%q%x", file.Path, digest)
	}
	d.latest = present
	return fmt.Sprintf("%x", whole.Sum(nil)), nil
}
