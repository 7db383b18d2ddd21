package openai

import (
	"strings"

	"github.com/tidwall/gjson"
)

// eventStream parses server-sent events whose data is JSON. How the bytes are
// split between calls of feed makes no difference.
type eventStream struct {
	handle func(gjson.Result) error
	// done is set by the [DONE] marker.
	done bool

	line    strings.Builder // the start of a line that the last piece left open
	afterCR bool
	name    string
	data    strings.Builder // data lines that are not yet whole JSON
}

var errEventTooLarge = Error{Message: "one event of the stream is larger than the limit of 8 MB"}

func (s *eventStream) feed(piece string) error {
	hasCR := strings.Contains(piece, "\r")
	for piece != "" && !s.done {
		if s.afterCR {
			s.afterCR, piece = false, strings.TrimPrefix(piece, "\n")
			continue
		}
		end := strings.IndexByte(piece, '\n')
		if hasCR {
			end = strings.IndexAny(piece, "\r\n")
		}
		length := end
		if end < 0 {
			length = len(piece)
		}
		if s.line.Len()+s.data.Len()+length > maxEventBytes {
			return new(errEventTooLarge)
		}
		if end < 0 {
			s.line.WriteString(piece)
			return nil
		}
		line := piece[:end]
		if s.line.Len() > 0 {
			s.line.WriteString(line)
			line = s.line.String()
			s.line.Reset()
		}
		s.afterCR, piece = piece[end] == '\r', piece[end+1:]
		if err := s.readLine(line); err != nil {
			return err
		}
	}
	return nil
}

// end reads a last event that lacks its blank line. One that is cut short is
// dropped, and the missing finish reason then tells of the cut.
func (s *eventStream) end() error {
	if err := s.readLine(s.line.String()); err != nil || !isJSON(s.data.String()) {
		return err
	}
	return s.readLine("")
}

func (s *eventStream) readLine(line string) error {
	field, value, _ := strings.Cut(line, ":")
	switch value = strings.TrimSpace(value); {
	case line == "":
		data := s.data.String()
		s.data.Reset()
		defer func() { s.name = "" }()
		switch {
		case data == "", s.name == "ping":
		case isJSON(data):
			return s.dispatch(data)
		case s.name == "error":
			return reportedError(gjson.Result{Type: gjson.String, Str: strings.TrimSpace(data)})
		default:
			return &Error{Message: "the stream holds an event that is not JSON: " + excerpt(data)}
		}
	case field == "event":
		s.name = value
	case field == "error": // llama.cpp's spelling
		return reportedError(gjson.Parse(value))
	case field != "data", value == "":
	case value == "[DONE]":
		s.done = true
	case s.data.Len() == 0 && isJSON(value):
		// Not waiting for the blank line suits the servers that leave it out.
		return s.dispatch(value)
	default:
		s.data.WriteString(value + "\n")
	}
	return nil
}

func (s *eventStream) dispatch(data string) error {
	if s.name == "error" {
		return reportedError(gjson.Parse(data))
	}
	return s.handle(gjson.Parse(data))
}
