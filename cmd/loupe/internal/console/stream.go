package console

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fatih/color"
	"github.com/schollz/progressbar/v3"
)

// Stream is standard output or standard error. Each write must hold whole characters.
type Stream struct {
	file    *os.File
	midLine atomic.Bool
	failure atomic.Pointer[error]
}

// Err returns why a write has failed, if one has.
func (s *Stream) Err() error { return *cmp.Or(s.failure.Load(), new(error)) }

// Write implements [io.Writer].
func (s *Stream) Write(text []byte) (int, error) {
	s.Print(color.Reset, string(text))
	return len(text), s.Err()
}

// Line writes a line of its own in a style.
func (s *Stream) Line(style color.Attribute, format string, args ...any) {
	s.EndLine()
	s.Print(style, fmt.Sprintf(format, args...))
	s.Print(color.Reset, "\n")
}

// EndLine ends the line, if one is begun.
func (s *Stream) EndLine() {
	if s.midLine.Load() {
		s.Print(color.Reset, "\n")
	}
}

// Print writes text in a style, which only a terminal gets.
func (s *Stream) Print(style color.Attribute, text string) {
	if text == "" {
		return
	}
	s.midLine.Store(!strings.HasSuffix(text, "\n"))
	if text = harmless(text); style != color.Reset && s.canDraw() && os.Getenv("NO_COLOR") == "" {
		pen := color.New(style)
		pen.EnableColor() // by itself it goes by standard output
		text = pen.Sprint(text)
	}
	if _, err := s.file.WriteString(text); err != nil {
		s.failure.Store(&err)
	}
}

func (s *Stream) canDraw() bool { return isTerminal(s.file) && os.Getenv("TERM") != "dumb" }

// Bar returns a progress bar, which shows only on a terminal.
func (s *Stream) Bar(total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetVisibility(s.canDraw()), progressbar.OptionSetWriter(s.file), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetWidth(24), progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
}
