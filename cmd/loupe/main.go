// Command loupe shows, checks, runs and tests a project with no browser. It has no
// rules of its own: it makes the same requests of package service as loupe.js does.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"loupe/cmd/loupe/internal/console"
	"loupe/cmd/loupe/internal/native"
	"loupe/internal/source/golang/gointerp"
)

// The exit codes.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// failure is an outcome that the user did not hope for. Any other error is bad input.
type failure string

func (f failure) Error() string { return string(f) }

func main() { os.Exit(execute()) }

func execute() int {
	// Each of these signals would otherwise end this process at once, and leave its children.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	streams := console.New()
	err := newRoot(streams).ExecuteContext(ctx)
	streams.Out.EndLine()
	_, failed := errors.AsType[failure](err)
	switch unwritten := streams.Out.Err(); {
	case errors.Is(unwritten, syscall.EPIPE): // its reader has had enough
		return exitFailed
	case unwritten != nil:
		err, failed = unwritten, true
	case err == nil:
		return 0
	case ctx.Err() != nil:
		streams.Err.Line(color.Reset, "Stopped.")
		return exitInterrupted
	}
	if streams.Err.Line(color.FgRed, "%v", err); failed {
		return exitFailed
	}
	return exitBadInput
}

func newRoot(streams *console.Console) *cobra.Command {
	root := &cobra.Command{
		Use:   "loupe",
		Short: "See, run and test what a model does with your tools",
		Long: `See, run and test what a model does with your tools.

FILE is a project file, a share link in quotes, or a source file.
LOUPE_API_KEY goes only to the endpoint in --base-url or LOUPE_BASE_URL, and a
provider's usual variable, such as OPENAI_API_KEY, only to that provider.`,
		Example: `  loupe schema tools.py
  loupe run tools.go --prompt "Where is order A-1?"
  loupe test project.json --min-accuracy 0.9 --junit results.xml`,
		Version: version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	common := &settings{console: streams}
	common.bind(root)
	root.AddCommand(schemaCommand(common), lintCommand(common), runCommand(common), testCommand(common), importCommand(common), &cobra.Command{
		Use: native.GoRunnerCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return gointerp.Serve(os.Stdin, os.Stdout) },
	})
	return root
}

func version() string {
	build, _ := debug.ReadBuildInfo()
	return cmp.Or(cmp.Or(build, &debug.BuildInfo{}).Main.Version, "(devel)")
}
