package native

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"

	"loupe/internal/host"
	"loupe/internal/source/golang"
	"loupe/internal/source/python"
	"loupe/internal/source/toolkits"
	"loupe/internal/source/toolkits/mcpclient"
	"loupe/internal/source/toolkits/server"
	"loupe/internal/source/typescript"
)

// GoRunnerCommand is the argument with which this program serves as the runner of Go.
const GoRunnerCommand = "go-runner"

// runners starts runners, and sees to it that none outlives the command.
type runners struct {
	Options

	mu       sync.Mutex
	closed   bool
	children []*child
	// scratch lists the folders to remove at the end.
	scratch []string
}

// StartRunner gives the user's code a child process, and runs Loupe's own in this one.
func (r *runners) StartRunner(ctx context.Context, name string, receive func([]byte)) (host.Runner, error) {
	switch name {
	case golang.Language.Runner.Name, golang.FullRunner.Name:
		return r.startChild(ctx, receive, r.goCommand, nil)
	case python.Language.Runner.Name:
		return r.startChild(ctx, receive, r.pythonCommand, r.Console.Err)
	case typescript.Language.Runner.Name:
		return r.startChild(ctx, receive, r.nodeCommand, r.Console.Err)
	case "toolkits":
		return inProcess{toolkits.NewServer(receive, func(string, int, int) {})}, nil
	case "mcp":
		return inProcess{mcpclient.NewServer(receive)}, nil
	}
	return nil, errors.New("the command line has none")
}

func (r *runners) goCommand() (*exec.Cmd, error) {
	self, err := os.Executable()
	command := exec.Command(self, GoRunnerCommand)
	command.Env = r.Environment
	return command, err
}

// startChild passes the child's standard error on to echo, unless that is nil.
func (r *runners) startChild(ctx context.Context, receive func([]byte), prepare func() (*exec.Cmd, error), echo io.Writer) (host.Runner, error) {
	c, err := r.adopt(prepare, receive, echo)
	if err != nil {
		return nil, err
	}
	select {
	case <-c.ready:
		return c, nil
	case <-c.ended:
		return nil, fmt.Errorf("%s: %s", c.command.Path, c.lastWords())
	case <-ctx.Done():
		c.Kill()
		return nil, context.Cause(ctx)
	}
}

func (r *runners) adopt(prepare func() (*exec.Cmd, error), receive func([]byte), echo io.Writer) (*child, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, errors.New("the command has ended")
	}
	command, err := prepare()
	if err != nil {
		return nil, err
	}
	c, err := start(command, receive, echo)
	if err == nil {
		r.children = append(r.children, c)
	}
	return c, err
}

// Close returns when every child has ended.
func (r *runners) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	for _, c := range r.children {
		c.Kill()
	}
	for _, c := range r.children {
		<-c.ended
	}
	for _, folder := range r.scratch {
		_ = os.RemoveAll(folder) // the system clears its temporary files too
	}
}

// inProcess is a runner that runs none of the user's code.
type inProcess struct{ *server.Server }

func (p inProcess) Send(message []byte) { p.Receive(message) }

// Kill has nothing to do: such a runner acts only by asking the engine, which refuses a call that has ended.
func (inProcess) Kill() {}
