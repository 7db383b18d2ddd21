package native

import (
	"cmp"
	"fmt"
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
	runner, err := r.unpack("python", python.Package)
	if err != nil {
		return nil, err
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
