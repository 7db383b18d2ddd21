package importer

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var errOpenQuote = errors.New("A quote in the curl command is never closed. Was all of it copied? Inside '…', an apostrophe must be written '\\''.")

var (
	// A continuation may have gained spaces in copying. The backtick is PowerShell's.
	continuation = regexp.MustCompile("^[\\\\`][ \t]*\n")
	hereDocument = regexp.MustCompile(`^<<-?[ \t]*(['"\\]?)([\w.-]+)['"]?`)
	catDocument  = regexp.MustCompile(`^\$\(\s*cat\s*<<-?[ \t]*(['"\\]?)([\w.-]+)['"]?[ \t]*\n`)
	unescapeHere = strings.NewReplacer(`\\`, `\`, `\$`, `$`, "\\`", "`", "\\\n", "")
)

// shell splits text as bash does, but expands nothing: a variable stays as it is written.
type shell struct {
	rest     string
	commands []command
	word     strings.Builder
	inWord   bool
	// wordIsInput is set by <<<.
	wordIsInput bool
	// awaited is the match of a here-document that starts on the next line, for the command at awaitedBy.
	awaited   []string
	awaitedBy int
}

func splitPOSIX(text string) ([]command, error) {
	s := shell{rest: text + "\n", commands: []command{{}}}
	for s.rest != "" {
		if err := s.step(); err != nil {
			return nil, err
		}
	}
	s.endWord()
	// What echo or cat is given, the next command is taken to read.
	for i, c := range s.commands[:len(s.commands)-1] {
		if next := &s.commands[i+1]; next.input == "" && len(c.words) > 0 {
			if next.input = c.input; c.words[0] == "echo" || c.words[0] == "printf" {
				next.input = c.words[len(c.words)-1]
			}
		}
	}
	return s.commands, nil
}

func (s *shell) step() error {
	first, size := utf8.DecodeRuneInString(s.rest)
	switch {
	case s.match(continuation) != nil:
	case s.skip("<<<"):
		s.endWord()
		s.wordIsInput = true
	case strings.HasPrefix(s.rest, "<<") && hereDocument.MatchString(s.rest):
		s.endWord()
		s.awaited, s.awaitedBy = s.match(hereDocument), len(s.commands)-1
	case first == '#' && !s.inWord:
		s.rest = s.rest[strings.IndexByte(s.rest, '\n'):]
	case strings.ContainsRune("\n;|", first), first == '&' && !s.inWord:
		s.endWord()
		if s.rest = s.rest[size:]; first == '\n' && s.awaited != nil {
			s.commands[s.awaitedBy].input, s.awaited = s.document(s.awaited), nil
		}
		s.commands = append(s.commands, command{})
	case unicode.IsSpace(first):
		s.endWord()
		s.rest = s.rest[size:]
	default:
		s.inWord = true
		return s.readPart()
	}
	return nil
}

func (s *shell) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *shell) match(pattern *regexp.Regexp) []string {
	if s.rest == "" || !strings.ContainsAny(s.rest[:1], "\\`<$") { // which spares most characters a search
		return nil
	}
	found := pattern.FindStringSubmatch(s.rest)
	if found != nil {
		s.rest = s.rest[len(found[0]):]
	}
	return found
}

func (s *shell) endWord() {
	switch current := &s.commands[len(s.commands)-1]; {
	case !s.inWord:
		return
	case s.wordIsInput:
		current.input = s.word.String()
	default:
		current.words = append(current.words, mendLatin1(s.word.String()))
	}
	s.word.Reset()
	s.inWord, s.wordIsInput = false, false
}

func (s *shell) copyByte() {
	if s.rest != "" {
		s.word.WriteByte(s.rest[0])
		s.rest = s.rest[1:]
	}
}

// readPart adds one character or one quoted part to the word.
func (s *shell) readPart() error {
	switch {
	case s.skip("'"):
		quoted, rest, closed := strings.Cut(s.rest, "'")
		if !closed {
			return errOpenQuote
		}
		s.word.WriteString(quoted)
		s.rest = rest
	case s.skip("$'"):
		return s.readUntil("'", s.readANSI)
	case s.skip(`"`):
		return s.readUntil(`"`, s.readDoubleQuoted)
	default:
		s.skip(`\`)
		s.copyByte()
	}
	return nil
}

func (s *shell) readUntil(quote string, read func()) error {
	for !s.skip(quote) {
		if s.rest == "" {
			return errOpenQuote
		}
		read()
	}
	return nil
}

func (s *shell) readDoubleQuoted() {
	if opening := s.match(catDocument); opening != nil {
		s.word.WriteString(s.document(opening))
		s.rest = strings.TrimPrefix(strings.TrimLeft(s.rest, " \t\n"), ")")
		return
	}
	if s.skip("\\\n") {
		return
	}
	if len(s.rest) > 1 && strings.ContainsAny(s.rest[1:2], "\\\"$`") {
		s.skip(`\`)
	}
	s.copyByte()
}

// readANSI reads one character of $'…', whose escapes are nearly Go's.
func (s *shell) readANSI() {
	if strings.HasPrefix(s.rest, `\"`) {
		s.skip(`\`)
	}
	value, isRune, rest, err := strconv.UnquoteChar(s.rest, '\'')
	switch {
	case err != nil: // an unknown escape stays, and so does half of a UTF-16 pair, which JSON reads
		s.copyByte()
		return
	case isRune:
		s.word.WriteRune(value)
	default:
		s.word.WriteByte(byte(value))
	}
	s.rest = rest
}

// document reads a here-document's lines, given its opening's quote and delimiter.
func (s *shell) document(opening []string) string {
	quoted, delimiter := opening[1] != "", opening[2]
	var text strings.Builder
	for line := range strings.Lines(s.rest) {
		if s.rest = s.rest[len(line):]; strings.TrimSpace(line) == delimiter {
			break
		}
		text.WriteString(line)
	}
	if quoted {
		return text.String()
	}
	return unescapeHere.Replace(text.String())
}

// mendLatin1 reads a byte that is not UTF-8 as Firefox means it, which writes é as \xe9.
func mendLatin1(word string) string {
	var mended strings.Builder
	for i, r := range word {
		if r == utf8.RuneError && !strings.HasPrefix(word[i:], "\uFFFD") {
			r = rune(word[i])
		}
		mended.WriteRune(r)
	}
	return mended.String()
}
