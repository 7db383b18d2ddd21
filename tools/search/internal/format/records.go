package format

import (
	"fmt"
	"strings"

	"loupe/internal/retrieval"
	"loupe/tools/internal/web"
)

const (
	// maxTextBytes bounds what a file may grow to, by inflating or by the
	// repetition of its column names.
	maxTextBytes = 128 << 20
	// maxDepth is far past any real data.
	maxDepth = 100
	// maxRecordBytes is a little less than a passage.
	maxRecordBytes = 1000
	// Past manyRecords, a passage for each would take more memory than the text.
	manyRecords = 100_000
)

var errTooMuchText = fmt.Errorf("it comes to more than the limit of %d MB of text", maxTextBytes>>20)

// records collects passages of "name: value" lines.
type records struct {
	passages []retrieval.Passage
	bytes    int
}

// add gives a record its own passage. Once there are very many, it joins small
// ones to the one before, whose place they share.
func (r *records) add(place, text string) error {
	if r.bytes += len(text); r.bytes > maxTextBytes {
		return errTooMuchText
	}
	if last := len(r.passages) - 1; last >= manyRecords && len(r.passages[last].Text)+len(text) < maxRecordBytes {
		r.passages[last].Text += "\n" + text
	} else if text != "" {
		r.passages = append(r.passages, retrieval.Passage{Place: place, Text: text})
	}
	return nil
}

// outline turns nested data into records as it streams by. A branch that fits in
// a passage is one record. Of a larger one, and of the root, the plain fields are
// one record and each branch is treated in the same way.
type outline struct {
	records
	open []*branch
}

type branch struct {
	// label names the branch within its parent's text, and step within a path.
	label, step string
	fields      strings.Builder
	// held are the finished branches that wait to see whether this one stays small.
	held  []*branch
	bytes int
}

func (o *outline) begin(label, step string) error {
	if len(o.open) == maxDepth {
		return fmt.Errorf("it is nested deeper than the limit of %d", maxDepth)
	}
	o.open = append(o.open, &branch{label: label, step: step})
	return nil
}

func (o *outline) field(label, value string) {
	if value = strings.TrimSpace(value); value == "" {
		return
	}
	if label != "" {
		value = label + ": " + value
	}
	current := o.open[len(o.open)-1]
	current.fields.WriteString(value + "\n")
	current.bytes += len(value) + 1
}

func (o *outline) end() error {
	depth := len(o.open) - 1
	ended := o.open[depth]
	if depth == 0 || ended.bytes > maxRecordBytes {
		if err := o.release(); err != nil {
			return err
		}
		if err := o.add(o.path(), ended.fields.String()); err != nil {
			return err
		}
	}
	if o.open = o.open[:depth]; depth == 0 || ended.bytes == 0 {
		return nil
	}
	parent := o.open[depth-1]
	if ended.bytes <= maxRecordBytes {
		parent.held = append(parent.held, ended)
	}
	if parent.bytes += ended.bytes + len(ended.label); parent.bytes > maxRecordBytes {
		return o.release()
	}
	return nil
}

// release makes a record of each branch that the current one holds.
func (o *outline) release() error {
	current := o.open[len(o.open)-1]
	for _, small := range current.held {
		if err := o.add(o.path()+small.step, small.text()); err != nil {
			return err
		}
	}
	current.held = nil
	return nil
}

func (o *outline) path() string {
	var path strings.Builder
	for _, b := range o.open {
		path.WriteString(b.step)
	}
	return path.String()
}

func (b *branch) text() string {
	var text strings.Builder
	text.WriteString(b.fields.String())
	for _, inner := range b.held {
		text.WriteString(inner.label + ":\n")
		for line := range strings.Lines(inner.text()) {
			text.WriteString(" " + line)
		}
	}
	return text.String()
}

// brief keeps a name that is repeated for many records from multiplying the file.
func brief(name string) string { return web.Shorten(name, 60) }
