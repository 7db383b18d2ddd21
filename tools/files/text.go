package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"loupe/internal/userfiles"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
	name, err := userfiles.Clean(given)
	if err != nil {
		return textFile{}, err
	}
	named, err := findEncoding(encodingName)
	if err != nil {
		return textFile{}, err
	}
	data, err := userfiles.Read(files, name)
	if err != nil {
		return textFile{}, failure(given, "read", err)
	}
	file, err := decode(string(data), named, strings.ToUpper(encodingName))
	if err != nil {
		return textFile{}, failure(given, "read", err)
	}
	return file, nil
}

// decode refuses bytes that the encoding has no character for, which an edit would then lose.
func decode(data string, used encoding.Encoding, name string) (textFile, error) {
	for mark, announced := range byteOrderMarks {
		if strings.HasPrefix(data, mark) {
			used, name = announced, "valid"
		}
	}
	text, _, err := transform.String(used.NewDecoder(), data)
	if strings.Contains(text, "\x00") {
		return textFile{}, userfiles.ErrBinary
	}
	if strings.Contains(text, "\ufffd") {
		if again, _ := used.NewEncoder().String(text); again != data {
			err = fmt.Errorf("it is not %s text", name)
		}
	}
	return textFile{text, used}, err
}

func (k *toolkit) write(given string, file textFile) error {
	name, err := userfiles.Clean(given)
	if err != nil {
		return err
	}
	data, unencodable := file.encoding.NewEncoder().Bytes([]byte(file.text))
	info, missing := k.visible.Stat(name)
	switch name, err = k.visible.Resolve(name); {
	case err != nil:
	case unencodable != nil:
		err = errors.New("the encoding lacks some of its characters; use utf-8")
	case len(data) > userfiles.MaxBytes:
		err = fmt.Errorf("it would have %d bytes, and the limit is 50 MB", len(data))
	case name == path.Clean(k.visible.Base) || missing == nil && !info.Mode().IsRegular():
		err = errors.New("it is a folder or another thing that is not a file")
	default:
		err = k.Files.WriteFile(name, data)
	}
	if err != nil {
		return failure(fmt.Sprintf("%q", given), "saved", err)
	}
	return nil
}

// failure names the file as the model did, and hides where it really is.
func failure(given, action string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist", given)
	}
	return fmt.Errorf("%s cannot be %s: %w", given, action, userfiles.Cause(err))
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
