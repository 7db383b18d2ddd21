package importer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// classKey holds the class of an object that Python printed as Class(name=value).
const classKey = "__class__"

var (
	pythonConstants = map[string]string{"True": "true", "False": "false", "None": "null", "NOT_GIVEN": "null", "nan": "null"}
	// An enum's member is printed as <Role.USER: 'user'>, and what has no text of its own as <name object at 0x…>.
	pythonAngles = regexp.MustCompile(`^<(?:[\w.]+:\p{Zs}'(\w*)'|[^<>\n]*)>`)
)

// python turns what print, repr and pprint write into JSON. It evaluates nothing.
// Each method reports whether it could, and leaves rest at the fault if not.
type python struct {
	rest string
	out  []byte
}

func readPython(text string) (values []gjson.Result, _ error) {
	for p := (python{rest: text}); !p.atEnd(); p.out = nil {
		switch {
		case p.value(0):
			values = append(values, gjson.ParseBytes(p.out))
		case p.atEnd():
			return nil, cutShort(text, "The Python value")
		default:
			line := lineAt(text, len(text)-len(p.rest))
			return nil, lineError{fmt.Errorf("The Python value cannot be read at line %d. If it was shortened or is nested very deep, log it with json.dumps.", line), line}
		}
	}
	return values, nil
}

func (p *python) atEnd() bool {
	p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	return p.rest == ""
}

func (p *python) skip(token string) (found bool) {
	if !p.atEnd() {
		p.rest, found = strings.CutPrefix(p.rest, token)
	}
	return found
}

func (p *python) write(text string) bool {
	p.out = append(p.out, text...)
	return true
}

func (p *python) writeString(text string) bool {
	p.out = gjson.AppendJSONString(p.out, text)
	return true
}

// word reads a name or a number.
func (p *python) word() (word string) {
	p.atEnd()
	if end := strings.IndexAny(p.rest, " \u00a0\t\n,:=()[]{}<>'\""); end >= 0 {
		word, p.rest = p.rest[:end], p.rest[end:]
	} else {
		word, p.rest = p.rest, ""
	}
	return word
}

func (p *python) value(depth int) bool {
	item := func() bool { return p.value(depth + 1) }
	switch start := len(p.out); {
	case depth >= maxNesting || p.atEnd():
		return false
	case p.atString():
		return p.text()
	case p.skip("{"):
		return p.write("{") && p.items("}", func() bool { return p.key() && p.skip(":") && p.write(":") && item() }) && p.write("}")
	case p.skip("["):
		return p.write("[") && p.items("]", item) && p.write("]")
	case p.skip("("):
		if inside := p.rest; p.atString() { // pprint puts a long string's lines in brackets
			if p.text() && p.skip(")") {
				return true
			}
			p.rest, p.out = inside, p.out[:start]
		}
		return p.write("[") && p.items(")", item) && p.write("]")
	case p.rest[0] == '<':
		match := pythonAngles.FindStringSubmatch(p.rest)
		return match != nil && p.skip(match[0]) && (match[1] == "" && p.write("null") || p.writeString(match[1]))
	}
	switch word := p.word(); {
	case word != "" && strings.HasPrefix(p.rest, "("):
		p.skip("(")
		return p.write(`{"`+classKey+`":`) && p.writeString(word) && (p.skip(")") || p.write(",") && p.items(")", func() bool { return p.argument() && item() })) && p.write("}")
	case pythonConstants[word] != "":
		return p.write(pythonConstants[word])
	default:
		return gjson.Valid(word) && p.write(word)
	}
}

func (p *python) items(closing string, item func() bool) bool {
	for separator := ""; !p.skip(closing); separator = "," {
		if p.write(separator); !item() {
			return false
		} else if !p.skip(",") {
			return p.skip(closing)
		}
	}
	return true
}

func (p *python) key() bool {
	if p.atString() {
		return p.text()
	}
	word := p.word()
	return word != "" && p.writeString(word)
}

// argument writes the key of a call's argument, which is "" for one that has no name.
func (p *python) argument() bool {
	before := p.rest
	name := p.word()
	if !p.skip("=") {
		name, p.rest = "", before
	}
	return p.writeString(name) && p.write(":")
}

func (p *python) atString() bool {
	p.atEnd()
	quoted := strings.TrimPrefix(p.rest, "b")
	return strings.HasPrefix(quoted, "'") || strings.HasPrefix(quoted, `"`)
}

// text reads adjacent strings as one. Bytes become the characters of those numbers.
func (p *python) text() bool {
	var text strings.Builder
	for p.atString() {
		p.skip("b")
		quote := p.rest[0]
		for p.rest = p.rest[1:]; ; {
			at := strings.IndexAny(p.rest, "\\\n'\"")
			if at < 0 {
				p.rest = ""
				return false
			}
			text.WriteString(p.rest[:at])
			if p.rest = p.rest[at:]; p.rest[0] == quote {
				break
			} else if p.rest[0] == '\n' {
				return false
			}
			char, _, rest, err := strconv.UnquoteChar(p.rest, quote)
			if err != nil { // Python keeps the backslash of an escape that it does not know
				char, rest = '\\', p.rest[1:]
			}
			text.WriteRune(char)
			p.rest = rest
		}
		p.rest = p.rest[1:]
	}
	return p.writeString(text.String())
}
