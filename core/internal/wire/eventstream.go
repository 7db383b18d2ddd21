package wire

import (
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

const maxEventBytes = 8 << 20

// eventStream parses server-sent events whose data is JSON, and gives them to a
// reader. How the bytes are split between calls of feed makes no difference.
type eventStream struct {
	reader Reader
	reply  *Assembly
	// begun says that there has been data, so the body is not a web page or the like.
	begun bool

	line    strings.Builder // the start of a line that the last piece left open
	afterCR bool
	name    string
	data    strings.Builder // data lines that are not yet whole JSON
	stray   strings.Builder // lines that belong to no field
}

func (s *eventStream) feed(piece string) error {
	if s.line.Len() > 0 {
		// The open line is completed first, so that the rest is read where it lies.
		end := min(lineLength(piece)+1, len(piece))
		s.line.WriteString(piece[:end])
		if end == 0 || !isLineBreak(piece[end-1]) {
			return s.checkSize(s.line.Len())
		}
		line := s.line.String()
		s.line.Reset()
		if err := s.readLines(line); err != nil {
			return err
		}
		piece = piece[end:]
	}
	return s.readLines(piece)
}

// readLines takes input that begins at the start of a line.
func (s *eventStream) readLines(input string) error {
	for input != "" && !s.reply.Ended {
		if s.afterCR {
			s.afterCR, input = false, strings.TrimPrefix(input, "\n")
			continue
		}
		rest, taken := s.tryShortcut(input)
		if !taken {
			end := lineLength(input)
			if err := s.checkSize(end); err != nil {
				return err
			}
			if end == len(input) {
				s.line.WriteString(input)
				return nil
			}
			if err := s.readLine(input[:end]); err != nil {
				return err
			}
			rest = input[end:]
		}
		s.afterCR, input = rest[0] == '\r', rest[1:]
	}
	return nil
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

func lineLength(input string) int {
	for i := range len(input) {
		if isLineBreak(input[i]) {
			return i
		}
	}
	return len(input)
}

func (s *eventStream) checkSize(lineBytes int) error {
	if s.data.Len()+s.stray.Len()+lineBytes > maxEventBytes {
		return &chat.Error{Message: "one event of the stream is larger than the limit of 8 MB"}
	}
	return nil
}

// tryShortcut reads a data line at the start of input, and returns what follows from its line break on.
func (s *eventStream) tryShortcut(input string) (rest string, ok bool) {
	if input[0] != 'd' || s.data.Len()+s.stray.Len() > 0 || s.name == "error" || len(input) > maxEventBytes {
		return "", false
	}
	if input, ok = strings.CutPrefix(input, "data:"); !ok {
		return "", false
	}
	return s.reply.shortcut.take(strings.TrimPrefix(input, " "))
}

// end reads a last event that lacks its blank line. One that is cut short is
// dropped, and the missing finish reason then tells of the cut.
func (s *eventStream) end() error {
	if s.reply.Ended {
		return nil
	}
	if s.line.Len() > 0 {
		if err := s.readLine(s.line.String()); err != nil {
			return err
		}
	}
	if s.name != "error" && !IsJSON(s.data.String()) {
		s.data.Reset()
	}
	return s.endEvent()
}

func (s *eventStream) readLine(line string) error {
	if line == "" {
		return s.endEvent()
	}
	field, value, _ := strings.Cut(line, ":")
	switch value = strings.TrimSpace(value); strings.TrimSpace(field) {
	case "", "id", "retry":
	case "event":
		s.name = value
	case "data":
		// A proxy may have wrapped lines that were events already.
		return s.readData(strings.TrimSpace(strings.TrimPrefix(value, "data:")))
	case "error": // llama.cpp's spelling
		return ReportedError(parseLoosely(value))
	default:
		// A server that fails in mid-stream may write its error with no framing.
		if line = strings.TrimSpace(line); s.stray.Len() == 0 && (line == "[DONE]" || IsJSONObject(line)) {
			return s.readData(line)
		}
		s.stray.WriteString(line + "\n")
	}
	return nil
}

func (s *eventStream) readData(value string) error {
	s.begun = true
	switch {
	case value == "":
	case value == "[DONE]":
		err := s.endEvent()
		s.reply.Ended = true
		return err
	case s.data.Len() == 0 && value[0] == '{' && IsJSON(value):
		// Not waiting for the blank line suits the servers that leave it out.
		return s.dispatch(value)
	default:
		s.data.WriteString(value + "\n")
	}
	return nil
}

func (s *eventStream) endEvent() (err error) {
	if s.data.Len()+s.stray.Len() > 0 {
		err = s.readGathered(strings.TrimSpace(s.data.String()), s.stray.String())
		s.data.Reset()
		s.stray.Reset()
	}
	s.name = ""
	return err
}

func (s *eventStream) readGathered(data, stray string) error {
	switch {
	case data == "" && IsJSON(stray):
		return s.dispatch(stray)
	case data == "":
		return nil
	case IsJSON(data):
		return s.dispatch(data)
	case s.name == "error":
		return ReportedError(parseLoosely(data))
	case s.name == "ping", !strings.ContainsAny(data, `{}"`) && !strings.Contains(strings.ToLower(data), "error"):
		return nil // a word that keeps the connection alive
	}
	// To skip it could lose part of the arguments and leave the rest valid.
	return &chat.Error{Message: "the stream holds an event that is not JSON: " + Excerpt(data)}
}

// dispatch takes valid JSON: an event or, as Gemini sends errors, a list of them.
func (s *eventStream) dispatch(data string) error {
	s.begun = true
	parsed := gjson.Parse(strings.ToValidUTF8(data, "\uFFFD"))
	if s.name == "error" {
		return ReportedError(parsed)
	}
	for _, event := range parsed.Array() {
		s.reply.shortcut.reset()
		if err := s.reader.Read(event); err != nil {
			return err
		}
	}
	if parsed.IsObject() {
		s.reply.shortcut.learn(parsed)
	}
	return nil
}
