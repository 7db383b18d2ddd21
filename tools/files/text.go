package files

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 50 << 20

// pythonEncodings are the names that models know from Python and the web's list lacks.
var pythonEncodings = map[string]encoding.Encoding{
	"utf-8-sig": unicode.UTF8BOM,
	"utf-16":    unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
}

func findEncoding(name string) (encoding.Encoding, error) {
	if found := pythonEncodings[strings.ToLower(name)]; found != nil {
		return found, nil
	}
	for _, spelling := range []string{name, strings.NewReplacer("-", "", "_", "").Replace(name)} {
		if found, err := htmlindex.Get(spelling); err == nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("the encoding %q is unknown: try utf-8, utf-16, windows-1252, shift_jis or gbk", name)
}

// byteOrderMarks outweigh the encoding that a caller names.
var byteOrderMarks = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// textFile is a file's text, and what it takes to save it as it was found.
type textFile struct {
	text     string
	encoding encoding.Encoding
}

func readText(files fs.FS, given, encodingName string) (textFile, error) {
	name, err := clean(given)
	if err != nil {
		return textFile{}, err
	}
	named, err := findEncoding(encodingName)
	if err != nil {
		return textFile{}, err
	}
	data, err := readBytes(files, name)
	if err != nil {
		return textFile{}, failure(given, "read", err)
	}
	file, err := decode(string(data), named)
	if err != nil {
		return textFile{}, failure(given, "read", err)
	}
	return file, nil
}

func readBytes(files fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(files, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it has %d bytes, and the limit is 50 MB", info.Size())
	}
	return fs.ReadFile(files, name)
}

func decode(data string, used encoding.Encoding) (textFile, error) {
	for mark, announced := range byteOrderMarks {
		if strings.HasPrefix(data, mark) {
			used = announced
		}
	}
	text, _, err := transform.String(used.NewDecoder(), data)
	switch {
	case strings.Contains(text, "\x00"):
		err = errors.New("it is binary, not text, or is UTF-16 with no byte order mark")
	case (used == unicode.UTF8 || used == unicode.UTF8BOM) && !utf8.ValidString(data):
		err = errors.New("it is not UTF-8 text")
	}
	return textFile{text, used}, err
}

func (f textFile) write(files FS, given string) error {
	name, err := clean(given)
	if err != nil {
		return err
	}
	data, err := f.encoding.NewEncoder().Bytes([]byte(f.text))
	info, missing := fs.Stat(files, name)
	switch {
	case err != nil:
		err = errors.New("the encoding lacks some of its characters; use utf-8")
	case len(data) > maxFileBytes:
		err = fmt.Errorf("it would have %d bytes, and the limit is 50 MB", len(data))
	case name == "." || missing == nil && !info.Mode().IsRegular():
		err = errors.New("it is a folder or another thing that is not a file")
	default:
		err = files.WriteFile(name, data)
	}
	if err != nil {
		return failure(fmt.Sprintf("%q", given), "saved", err)
	}
	return nil
}

// lineSeparator is the file's own kind of line end if "\n" is asked for.
func (f textFile) lineSeparator(asked string) string {
	if asked == "\n" && !strings.Contains(f.text, "\n") && strings.Contains(f.text, "\r") {
		return "\r"
	}
	return asked
}

// span returns the bytes that the lines first to last take up, counted from 0
// and with the last one's separator, and how many lines the file has.
func (f textFile) span(separator string, first, last int) (start, end, lines int) {
	for line := range strings.SplitAfterSeq(f.text, f.lineSeparator(separator)) {
		if line == "" {
			break
		}
		if lines < first {
			start += len(line)
		}
		if lines <= last {
			end += len(line)
		}
		lines++
	}
	return start, end, lines
}

// withNewlines makes every line end "\n", which is how the model sees text.
func withNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
