package agent

import (
	"fmt"
	"io"
	"iter"
	"strings"
)

// Print writes a run to w as it happens, in a form for a terminal, and returns
// how it ended.
func Print(w io.Writer, events iter.Seq2[Event, error]) (Result, error) {
	p := printer{w: w, atLineStart: true}
	result, err := Collect(func(yield func(Event, error) bool) {
		for event, err := range events {
			if p.print(event); !yield(event, err) {
				return
			}
		}
	})
	if err == nil {
		err = p.err
	}
	return result, err
}

type printer struct {
	w           io.Writer
	outline     Outline
	indent      string
	atLineStart bool
	// lastWasOutput says that the user's code, and not the model, wrote last. The two never share a line.
	lastWasOutput bool
	err           error
}

func (p *printer) print(event Event) {
	p.indent = strings.Repeat("    ", p.outline.add(event).depth)
	switch event := event.(type) {
	case *RunStarted:
		p.line("> %s", event.Prompt)
	case *RunContent:
		if event.CallID != "" {
			p.line("%s", event.Text)
		} else {
			p.goOn(event.Text, false)
		}
	case *ToolCallStarted:
		p.line("• %s %s", event.Name, event.ArgumentsJSON)
	case *ToolCallCompleted:
		p.line("  %s → %s", event.Name, abridge(event.Text()))
	case *Output:
		p.goOn(event.Text, true)
	case *Notice:
		p.line("! %s", event.Message)
	case *Debug:
		p.line("DEBUG %s", event.Text)
	case *RunPaused:
		for _, call := range event.Pending {
			p.line("? %s %s waits for %s", call.Name, call.ArgumentsJSON, call.Kind)
		}
	case *RunError:
		p.line("! %s", event.Message)
	case *RunCancelled:
		p.line("! cancelled")
	case *RunCompleted:
		p.endLine()
	}
}

func (p *printer) goOn(text string, isOutput bool) {
	if isOutput != p.lastWasOutput {
		p.endLine()
	}
	p.lastWasOutput = isOutput
	p.write(text)
}

func (p *printer) line(format string, args ...any) {
	p.endLine()
	p.write(fmt.Sprintf(format, args...))
	p.endLine()
}

func (p *printer) endLine() {
	if !p.atLineStart {
		p.write("\n")
	}
}

func (p *printer) write(text string) {
	// A model's text must not be able to drive the terminal.
	text = strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (r < ' ' || r >= 0x7f && r <= 0x9f) {
			return -1
		}
		return r
	}, text)
	for line := range strings.Lines(text) {
		if p.atLineStart {
			line = p.indent + line
		}
		p.atLineStart = strings.HasSuffix(line, "\n")
		if _, err := io.WriteString(p.w, line); err != nil {
			p.err = err
		}
	}
}

func abridge(text string) string {
	if short := fmt.Sprintf("%.300s", text); short != text {
		return short + "…"
	}
	return text
}
