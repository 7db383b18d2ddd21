package userfiles

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
)

// Versions returns the Reads function of a tool over these files: its text changes
// when any of them does. A file with no time of change goes by its content.
func Versions(files fs.FS) func(context.Context) (string, error) {
	if files == nil {
		return nil
	}
	return func(ctx context.Context) (string, error) {
		hash := sha256.New()
		err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
			fmt.Fprintf(hash, "%q", name)
			if info, err := fs.Stat(files, name); err == nil && !entry.IsDir() {
				if fmt.Fprint(hash, info.Size(), info.ModTime().UnixNano()); info.ModTime().IsZero() {
					data, _ := fs.ReadFile(files, name) // what cannot be read cannot be in a result
					hash.Write(data)
				}
			}
			return ctx.Err()
		})
		return fmt.Sprintf("%x", hash.Sum(nil)), err
	}
}
