package format

import (
	"regexp"
	"strings"

	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
	"loupe/tools/internal/web"
)

var (
	heading = regexp.MustCompile(`^#{1,6}[ \t]+(.*\S)`)
	fence   = regexp.MustCompile("^ {0,3}(```+|~~~+)")
)

// readMarkdown gives the text under each heading as it is written, with the
// heading as its place. MDX's components stay, since they hold text too.
func readMarkdown(data []byte) ([]retrieval.Passage, error) {
	text, err := userfiles.Text(data)
	if err != nil {
		return nil, err
	}
	var sections []retrieval.Passage
	open := retrieval.Passage{Line: 1}
	var start, offset, number int
	var openFence string
	for line := range strings.Lines(text) {
		number++
		if marks := strings.TrimSpace(fence.FindString(line)); marks != "" && openFence == "" {
			openFence = marks
		} else if marks != "" && strings.HasPrefix(marks, openFence) {
			openFence = ""
		} else if match := heading.FindStringSubmatch(line); match != nil && openFence == "" {
			open.Text = text[start:offset]
			sections = append(sections, open)
			open, start = retrieval.Passage{Line: number, Place: web.Shorten(match[1], 100)}, offset
		}
		offset += len(line)
	}
	open.Text = text[start:]
	return append(sections, open), nil
}
