package mcp

import (
	"bufio"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"
)

// eventStream reads server-sent events, and keeps what is needed to resume them.
type eventStream struct {
	lastID string
	retry  time.Duration
}

// minRetry keeps a server from making the client poll without a pause.
const minRetry = 50 * time.Millisecond

// events yields the data of each whole event that has any, until the body ends or breaks.
func (s *eventStream) events(body io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		var data strings.Builder
		id := s.lastID
		for lines := bufio.NewReader(body); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			line = strings.TrimRight(line, "\r\n")
			field, value, _ := strings.Cut(line, ":")
			switch value = strings.TrimPrefix(value, " "); {
			case field == "data":
				data.WriteString(value + "\n")
			case field == "id":
				id = value
			case field == "retry":
				if milliseconds, err := strconv.ParseUint(value, 10, 32); err == nil {
					s.retry = max(time.Duration(milliseconds)*time.Millisecond, minRetry)
				}
			case line == "":
				s.lastID = id // only now, so that an event that was cut short is sent again
				if text := strings.TrimSpace(data.String()); text != "" && !yield(text) {
					return
				}
				data.Reset()
			}
		}
	}
}
