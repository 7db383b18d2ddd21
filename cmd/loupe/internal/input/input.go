// Package input makes a project of the command line's FILE, and says where in it a diagnostic belongs.
package input

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/source/languages"
	"loupe/internal/userfiles"
)

const maxBytes = 16 << 20

var errTooLarge = errors.New("it is larger than the limit of 16 MB")

// File is a project file, a share link or a bare source.
type File struct {
	// Name is what messages call it, and Path is absolute, or empty for a link that is in no file.
	Name, Path string
	// FromLink says that it may be a stranger's.
	FromLink bool
	// Project holds the keys of the project, which have yet to be checked.
	Project map[string]json.RawMessage

	// text is that of a project file, in whose lines its settings can be found.
	text string
}

// Open reads FILE. An error begins with its name.
func Open(argument string) (*File, error) {
	f := &File{Name: "link"}
	err := f.read(argument)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s: it is not JSON, or is cut short (%w)", f.at(max(0, int(syntax.Offset)-1)), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return f, nil
}

func (f *File) read(argument string) error {
	if found := link.FindStringSubmatch(argument); found != nil {
		return f.readLink(found[1])
	}
	if strings.Contains(argument, "://") {
		return errors.New(`it holds no project. A share link has "#p=" in it, and needs quotes in a shell`)
	}
	f.Name = argument
	text, err := readText(argument)
	if err == nil {
		f.Path, err = filepath.Abs(argument)
	}
	if err != nil {
		return err
	}
	var extensions []string
	for _, language := range languages.All {
		extensions = append(extensions, language.Extension)
		if extension := strings.ToLower(filepath.Ext(argument)); extension == language.Extension || slices.Contains(language.OtherExtensions, extension) {
			f.Project = map[string]json.RawMessage{
				"version": jsonutil.Must(project.Version), "source": jsonutil.Must(project.Source{Language: language.Name, Code: text}),
			}
			return nil
		}
	}
	if found := link.FindStringSubmatch(text); found != nil {
		return f.readLink(found[1])
	}
	if !strings.EqualFold(filepath.Ext(argument), ".json") && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return fmt.Errorf("it is neither a project file nor a link, and a source's name ends in %s", strings.Join(extensions, " or "))
	}
	f.text = text
	return f.readProject(text)
}

func (f *File) readLink(fragment string) error {
	f.FromLink = true
	data, err := inflate(fragment)
	if err != nil {
		return err
	}
	text, err := userfiles.Text(data)
	if err != nil {
		return err
	}
	return f.readProject(text)
}

func (f *File) readProject(text string) error {
	if text == "" {
		return errors.New("it is empty")
	}
	err := json.Unmarshal([]byte(text), &f.Project)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped || err == nil && f.Project == nil {
		return errors.New("a project must be a JSON object")
	}
	return err
}

func readText(path string) (string, error) {
	data, err := ReadFile(path)
	if err != nil {
		return "", err
	}
	return userfiles.Text(data)
}

// ReadFile reads a file of at most 16 MB. An error does not name it.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, userfiles.Cause(err)
	}
	defer file.Close()
	data, err := readWithinLimit(file)
	if err != nil {
		return nil, userfiles.Cause(err)
	}
	return data, nil
}

func readWithinLimit(from io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxBytes+1))
	if len(data) > maxBytes {
		return nil, errTooLarge
	}
	return data, err
}

// at names the line of a project file that holds a byte.
func (f *File) at(offset int) string {
	if f.text == "" {
		return f.Name
	}
	return fmt.Sprintf("%s:%d", f.Name, 1+strings.Count(f.text[:offset], "\n"))
}

// setting matches the path with which a message on a setting begins, such as agent.tools[0].
var setting = regexp.MustCompile(`^[a-z][\w-]*(\.[\w-]+|\[\d+\])*`)

// Locate writes a diagnostic as "file:line: message". In a project file the line
// is that of the setting, and a line of the source follows as "source.code:line".
func (f *File) Locate(d diag.Diagnostic) string {
	place, path := f.Name, setting.FindString(d.Message)
	if d.Line > 0 {
		path = "source.code"
	}
	if found := gjson.Get(f.text, strings.NewReplacer("[", ".", "]", "").Replace(path)); found.Index > 0 {
		place = f.at(found.Index)
	} else if misspelt := strings.Index(f.text, string(jsonutil.Must(d.Fix.From))); misspelt > 0 && d.Fix.From != "" {
		place = f.at(misspelt)
	}
	if d.Line > 0 && f.text != "" {
		place += ": " + path
	}
	if d.Line > 0 {
		place += fmt.Sprintf(":%d", d.Line)
	}
	if d.Severity != diag.Error {
		place += ": " + string(d.Severity)
	}
	return place + ": " + d.Message
}
