package native

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// unpack returns a folder that holds a runner's files. That is in the user's
// cache, or a temporary one for a user who has none, as in some containers.
func (r *runners) unpack(name string, files fs.FS) (string, error) {
	if cache, err := os.UserCacheDir(); err == nil {
		if folder := filepath.Join(cache, "loupe", name+"-"+digestOf(files)); unpackOnce(files, folder) == nil {
			return folder, nil
		}
	}
	if at := slices.IndexFunc(r.scratch, func(folder string) bool { return strings.HasPrefix(filepath.Base(folder), "loupe-"+name) }); at >= 0 {
		return r.scratch[at], nil
	}
	folder, err := os.MkdirTemp("", "loupe-"+name+"-")
	if err == nil {
		r.scratch = append(r.scratch, folder)
		err = os.CopyFS(folder, files)
	}
	if err != nil {
		return "", fmt.Errorf("its files cannot be unpacked: %w", err)
	}
	return folder, nil
}

// unpackOnce makes the folder appear whole or not at all, however many commands try at once.
func unpackOnce(files fs.FS, folder string) error {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(folder), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if err := os.CopyFS(draft, files); err != nil {
		return err
	}
	if err := os.Rename(draft, folder); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func digestOf(embedded fs.FS) string {
	hash := sha256.New()
	_ = fs.WalkDir(embedded, ".", func(name string, _ fs.DirEntry, _ error) error { // what is embedded can be read
		content, _ := fs.ReadFile(embedded, name)
		fmt.Fprintf(hash, "%q%d:%s", name, len(content), content)
		return nil
	})
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}
