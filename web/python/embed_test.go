package python

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func filesOf(t *testing.T, files fs.FS) (names []string) {
	t.Helper()
	err := fs.WalkDir(files, "loupe", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestPackageHoldsEverySourceAndNoCache(t *testing.T) {
	want := slices.DeleteFunc(filesOf(t, os.DirFS(".")), func(name string) bool { return strings.Contains(name, "__pycache__") })
	if got := filesOf(t, Package); !slices.Equal(got, want) {
		t.Errorf("embedded %q, want %q", got, want)
	}
}
