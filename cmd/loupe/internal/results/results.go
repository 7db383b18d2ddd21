// Package results keeps an experiment's trials as they are made, so that it can be resumed.
// A file has a line that names its format and version, and then one trial a line, all in JSON.
package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"loupe/internal/jsonutil"
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

var current = header{"loupe-results", 1}

// File takes further trials.
type File struct{ *os.File }

// Open returns the file at path, with the trials that it holds if resume is set.
// Otherwise it begins anew, and what it held moves to the same name with ".previous".
func Open(path string, resume bool) (_ File, kept []json.RawMessage, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	} else if len(data) > 0 {
		kept, err = parse(data)
	}
	if err == nil && !resume && kept != nil {
		data, kept, err = nil, nil, os.Rename(path, path+".previous")
	}
	if err != nil {
		return File{}, nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	switch {
	case err != nil:
	case len(data) == 0:
		err = File{file}.Add(jsonutil.Must(current))
	case !bytes.HasSuffix(data, []byte("\n")):
		err = File{file}.Add(nil)
	}
	return File{file}, kept, err
}

// parse skips a line that a crash has cut short, whose trial is then made again.
func parse(data []byte) (trials []json.RawMessage, err error) {
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var found header
	if json.Unmarshal(first, &found) != nil || found.Format != current.Format {
		return nil, errors.New("it is not a file of results, so it is left as it is")
	}
	if found.Version > current.Version {
		return nil, fmt.Errorf("it has version %d, which is newer than this Loupe can open", found.Version)
	}
	for line := range bytes.Lines(rest) {
		if json.Valid(line) {
			trials = append(trials, bytes.TrimSpace(line))
		}
	}
	return trials, nil
}

// Add appends one line of JSON.
func (f File) Add(trial []byte) error {
	_, err := f.Write(append(trial, '\n'))
	return err
}
