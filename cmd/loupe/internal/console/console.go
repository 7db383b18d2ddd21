// Package console is the command line's standard streams. All that it writes is
// made harmless first, since much of it comes from models, tools and strangers' files.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// ErrNoTerminal is the answer to a question that nobody can be asked.
var ErrNoTerminal = errors.New("there is no terminal to ask at")

// Console has results on Out, and progress, diagnostics and questions on Err.
type Console struct {
	Out, Err *Stream

	asking sync.Mutex
	// lines is nil unless standard input is a terminal.
	lines func() <-chan string
}

// New returns the console of this process.
func New() *Console {
	c := &Console{Out: &Stream{file: os.Stdout}, Err: &Stream{file: os.Stderr}}
	if isTerminal(os.Stdin) {
		c.lines = sync.OnceValue(readLines)
	}
	return c
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func readLines() <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for typed := bufio.NewScanner(os.Stdin); typed.Scan(); {
			lines <- typed.Text()
		}
	}()
	return lines
}

// CanAsk reports whether there is a terminal.
func (c *Console) CanAsk() bool { return c.lines != nil }

// Ask returns the line that the user types, or io.EOF once they have ended the input.
func (c *Console) Ask(ctx context.Context, question string) (string, error) {
	if !c.CanAsk() {
		return "", ErrNoTerminal
	}
	c.asking.Lock()
	defer c.asking.Unlock()
	c.Out.EndLine()
	c.Err.EndLine()
	c.Err.Print(color.Bold, question)
	select {
	case line, open := <-c.lines():
		if !open {
			return "", io.EOF
		}
		c.Err.midLine.Store(false) // the terminal has echoed the line's end
		return line, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// Confirm asks until the answer is yes or no. An empty one is no.
func (c *Console) Confirm(ctx context.Context, question string) (bool, error) {
	for {
		answer, err := c.Ask(ctx, question+" [y/N] ")
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "y", "yes":
			return true, nil
		case "", "n", "no":
			return false, err
		}
	}
}

// harmless spells out, as JSON would, the characters that drive a terminal or
// reorder what it shows. Valid JSON therefore keeps its meaning.
func harmless(text string) string {
	var shown strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&shown, `\u%04x`, r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
