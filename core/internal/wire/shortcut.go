package wire

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// shortcut reads an event without parsing it, if it differs from the one before
// only in its piece of text and in members that mean nothing to a reader. That
// is nearly every event, and in WebAssembly parsing them all would take many
// times as long as it takes JavaScript.
//
// It rests on one rule: whatever else the last event did, doing it again would
// change nothing. A reader calls ForbidShortcut where that is not so.
type shortcut struct {
	// into and piece are the text that the event being parsed has written.
	into      *Growing
	piece     gjson.Result
	forbidden bool

	// The last event is the holes, each after its fixed text, and then the end.
	holes []hole
	end   string
}

// hole is a string or whole number that may differ from event to event.
type hole struct {
	before string
	value  gjson.Result
	isText bool
}

// reset comes before an event is parsed.
func (s *shortcut) reset() { *s = shortcut{holes: s.holes[:0]} }

// ForbidShortcut says that the current event does more than write text, so that one like it must be read too.
func (a *Assembly) ForbidShortcut() { a.shortcut.forbidden = true }

func (s *shortcut) note(into *Growing, piece gjson.Result) {
	s.forbidden = s.forbidden || s.into != nil
	s.into, s.piece = into, piece
}

// learn comes after an event was parsed, and makes it the pattern for the next.
func (s *shortcut) learn(event gjson.Result) {
	if s.into == nil || s.forbidden || s.into.held != "" || lineLength(event.Raw) < len(event.Raw) {
		return
	}
	s.holes = append(s.holes, hole{value: s.piece, isText: true})
	for key, value := range event.ForEach {
		switch key.Str {
		case "obfuscation", "sequence_number", "p": // a counter, and padding that hides the length of tokens
			if value.Type == gjson.String || value.Type == gjson.Number {
				s.holes = append(s.holes, hole{value: value})
			}
		}
	}
	slices.SortFunc(s.holes, func(a, b hole) int { return a.value.Index - b.value.Index })
	at := 0
	for i, hole := range s.holes {
		start := hole.value.Index - event.Index
		if start < at || start > len(event.Raw) || !strings.HasPrefix(event.Raw[start:], hole.value.Raw) {
			s.reset()
			return
		}
		s.holes[i].before, at = event.Raw[at:start], start+len(hole.value.Raw)
	}
	s.end = event.Raw[at:]
}

// take reads the event that input begins with and returns what follows, if the
// event fits the pattern and is the last thing on its line.
func (s *shortcut) take(input string) (rest string, ok bool) {
	if len(s.holes) == 0 {
		return "", false
	}
	var piece string
	plain := true
	for i := range s.holes {
		hole := &s.holes[i]
		if input, ok = strings.CutPrefix(input, hole.before); !ok {
			return "", false
		}
		length, isPlain := scalarLength(input)
		if length == 0 || !isPlain && !isText(input[:length]) {
			return "", false
		}
		if hole.isText {
			piece, plain = input[:length], isPlain
		}
		input = input[length:]
	}
	if rest, ok = strings.CutPrefix(input, s.end); !ok || piece[0] != '"' || rest == "" || !isLineBreak(rest[0]) {
		return "", false
	}
	text := piece[1 : len(piece)-1]
	if !plain {
		if text = gjson.Parse(piece).Str; strings.HasSuffix(text, "\uFFFD") {
			return "", false // perhaps half a surrogate pair
		}
	}
	s.into.Add(text)
	return rest, true
}

// scalarLength measures the string or whole number that input begins with, or
// returns 0. A plain one is valid as it stands: ASCII with no escapes.
func scalarLength(input string) (length int, plain bool) {
	if input == "" || input[0] != '"' {
		for length < len(input) && input[length] >= '0' && input[length] <= '9' && (length == 0 || input[0] != '0') {
			length++
		}
		return length, true
	}
	plain = true
	for i := 1; i < len(input); i++ {
		switch c := input[i]; {
		case c == '"':
			return i + 1, plain
		case c < ' ':
			return 0, false
		case c == '\\':
			plain = false
			i++
		case c >= utf8.RuneSelf:
			plain = false
		}
	}
	return 0, false
}

func isText(quoted string) bool { return utf8.ValidString(quoted) && gjson.Valid(quoted) }
