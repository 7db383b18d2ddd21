package importer

import "strings"

// caretQuote is a quote of JSON in a command where a browser has put a caret before every special character.
const caretQuote = `^\^"`

// splitCmd splits a command for Windows: first as cmd does, and then as the program does.
func splitCmd(text string) ([]command, error) {
	words, err := splitArguments(removeCarets(text))
	return []command{{words: words}}, err
}

func removeCarets(text string) string {
	everywhere := strings.Contains(text, caretQuote)
	var out strings.Builder
	quoted := false
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case strings.HasPrefix(rest, "^\n\n"): // a line break inside an argument
			i += 2
			out.WriteByte('\n')
		case strings.HasPrefix(rest, "^\n"):
			i++
		case rest[0] == '\n':
			out.WriteByte(' ')
		case rest[0] == '^' && len(rest) > 1 && (everywhere || !quoted || strings.HasSuffix(text[:i], "%")):
			i++
			out.WriteByte(rest[1])
		case rest[0] == '\\' && len(rest) > 1 && strings.ContainsAny(rest[1:2], `\"`):
			i++
			out.WriteString(rest[:2])
		default:
			quoted = quoted != (rest[0] == '"')
			out.WriteByte(rest[0])
		}
	}
	return out.String()
}

// splitArguments reads \\ as one backslash wherever it stands. Windows does so
// only before a quote, but browsers double every one, and it is their request
// that is wanted. Firefox has also put a backslash before $ and `.
func splitArguments(line string) (words []string, err error) {
	var word strings.Builder
	quoted := false
	line += " "
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case rest[0] == '\\' && strings.ContainsAny(rest[1:2], "\\\"$`"), quoted && strings.HasPrefix(rest, `""`):
			i++
			word.WriteByte(rest[1])
		case rest[0] == '"':
			quoted = !quoted
		case quoted || !strings.ContainsAny(rest[:1], " \t"):
			word.WriteByte(rest[0])
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if quoted {
		return nil, errOpenQuote
	}
	return words, nil
}
