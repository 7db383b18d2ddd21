package native

import (
	"errors"
	"os/exec"
	"path/filepath"

	"loupe/web"
)

func (r *runners) nodeCommand() (*exec.Cmd, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, errors.New("node was not found; put Node 20 or later on PATH")
	}
	runner, err := r.unpack("typescript", web.TypeScript)
	if err != nil {
		return nil, err
	}
	command := exec.Command(node, filepath.Join(runner, web.Launcher), r.File)
	command.Env = r.Environment
	return command, nil
}
