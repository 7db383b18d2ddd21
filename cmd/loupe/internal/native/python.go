package native

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"loupe/web/python"
)

func (r *runners) pythonCommand() (*exec.Cmd, error) {
	interpreter, err := findPython(r.Python)
	if err != nil {
		return nil, err
	}
	runner, err := r.unpackPython()
	if err != nil {
		return nil, fmt.Errorf("its files cannot be unpacked: %w", err)
	}
	folders := append([]string{runner}, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	command := exec.Command(interpreter, "-P", "-m", "loupe", r.File)
	command.Env = append(slices.Clip(r.Environment), "PYTHONPATH="+strings.Join(folders, string(filepath.ListSeparator)))
	return command, nil
}

// findPython returns the interpreter that is named, or else that of the active environment.
func findPython(named string) (string, error) {
	candidates := []string{"python3", "python"}
	if place := cmp.Or(named, os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")); place != "" {
		candidates = []string{place, filepath.Join(place, "bin", "python"), filepath.Join(place, "Scripts", "python"), filepath.Join(place, "python")}
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s was not found, or holds no interpreter; name Python 3.11 or later with --python", candidates[0])
}

// unpackPython returns a folder that holds the runner's package. That is in the
// user's cache, or a temporary one for a user who has none, as in some containers.
func (r *runners) unpackPython() (string, error) {
	if cache, err := os.UserCacheDir(); err == nil {
		if folder := filepath.Join(cache, "loupe", "python-"+digestOf(python.Package)); unpackOnce(python.Package, folder) == nil {
			return folder, nil
		}
	}
	folder, err := os.MkdirTemp("", "loupe-python-")
	if err != nil {
		return "", err
	}
	r.scratch = append(r.scratch, folder)
	return folder, os.CopyFS(folder, python.Package)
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
