package files

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"loupe/internal/userfiles"
)

type saveArguments struct {
	Contents  string `json:"contents" jsonschema_description:"The text to write."`
	FileName  string `json:"file_name" jsonschema_description:"The path of the file."`
	Overwrite bool   `json:"overwrite" jsonschema:"default=true" jsonschema_description:"Whether to replace a file that exists."`
	encodingArgument
}

type readArguments struct {
	FileName string `json:"file_name" jsonschema_description:"The path of the file."`
	encodingArgument
}

type encodingArgument struct {
	Encoding string `json:"encoding" jsonschema:"default=utf-8" jsonschema_description:"The file's character encoding."`
}

type lineRange struct {
	FileName  string `json:"file_name" jsonschema_description:"The path of the file."`
	StartLine int    `json:"start_line" jsonschema:"minimum=0" jsonschema_description:"The first line of the range. The file's first line is 0."`
	EndLine   int    `json:"end_line" jsonschema:"minimum=0" jsonschema_description:"The last line of the range, which is included."`
}

type readChunkArguments struct {
	lineRange
	encodingArgument
}

type replaceChunkArguments struct {
	lineRange
	Chunk string `json:"chunk" jsonschema_description:"The text to put in place of the lines."`
	encodingArgument
}

func (k *toolkit) save(in saveArguments) (string, error) {
	k.writing.Lock()
	defer k.writing.Unlock()
	name, err := userfiles.Clean(in.FileName)
	if err != nil {
		return "", err
	}
	encoding, err := findEncoding(in.Encoding)
	if err != nil {
		return "", err
	}
	if _, err := fs.Stat(k.visible, name); err == nil && !in.Overwrite {
		return "", fmt.Errorf("%s exists already, and overwrite is false", in.FileName)
	}
	return name, k.write(in.FileName, textFile{in.Contents, encoding})
}

func (k *toolkit) read(in readArguments) (string, error) {
	k.writing.RLock()
	defer k.writing.RUnlock()
	file, err := readText(k.visible, in.FileName, in.Encoding)
	if err != nil {
		return "", err
	}
	if length := utf8.RuneCountInString(file.text); length > k.MaxFileLength {
		return "", fmt.Errorf("%s has %d characters, and max_file_length is %d: use read_file_chunk", in.FileName, length, k.MaxFileLength)
	}
	if _, _, lines := file.span(k.LineSeparator, 0, 0); lines > k.MaxFileLines {
		return "", fmt.Errorf("%s has %d lines, and max_file_lines is %d: use read_file_chunk", in.FileName, lines, k.MaxFileLines)
	}
	return userfiles.WithNewlines(file.text), nil
}

func (k *toolkit) readChunk(in readChunkArguments) (string, error) {
	k.writing.RLock()
	defer k.writing.RUnlock()
	file, start, end, err := k.locate(in.lineRange, in.Encoding)
	if err != nil {
		return "", err
	}
	return userfiles.WithNewlines(file.text[start:end]), nil
}

// replaceChunk leaves the rest of the file as it was, and gives the new lines
// the file's encoding and line ends.
func (k *toolkit) replaceChunk(in replaceChunkArguments) (string, error) {
	k.writing.Lock()
	defer k.writing.Unlock()
	file, start, end, err := k.locate(in.lineRange, in.Encoding)
	if err != nil {
		return "", err
	}
	lineEnd := file.lineSeparator("\n")
	if strings.Contains(file.text, "\r\n") {
		lineEnd = "\r\n"
	}
	file.text = file.text[:start] + strings.ReplaceAll(userfiles.WithNewlines(in.Chunk), "\n", lineEnd) + file.text[end:]
	return in.FileName, k.write(in.FileName, file)
}

// locate returns a file and the bytes of a range, without its last line's end.
func (k *toolkit) locate(lines lineRange, encoding string) (file textFile, start, end int, err error) {
	if lines.EndLine < lines.StartLine {
		return file, 0, 0, fmt.Errorf("end_line is %d, which is before start_line, %d", lines.EndLine, lines.StartLine)
	}
	if file, err = readText(k.visible, lines.FileName, encoding); err != nil {
		return file, 0, 0, err
	}
	start, end, count := file.span(k.LineSeparator, lines.StartLine, lines.EndLine)
	if lines.StartLine >= max(count, 1) {
		return file, 0, 0, fmt.Errorf("start_line is %d, but %s has %d lines, counted from 0", lines.StartLine, lines.FileName, count)
	}
	chunk := strings.TrimSuffix(file.text[start:end], k.LineSeparator)
	if k.LineSeparator == "\n" {
		chunk = strings.TrimSuffix(chunk, "\r")
	}
	return file, start, start + len(chunk), nil
}

func (k *toolkit) remove(given string) (string, error) {
	k.writing.Lock()
	defer k.writing.Unlock()
	name, err := userfiles.Clean(given)
	if err != nil {
		return "", err
	}
	if name == "." {
		return "", fmt.Errorf("%q is the tool's own directory, which cannot be deleted", given)
	}
	// A link is deleted itself, and not what it leads to.
	folder, _ := k.visible.Resolve(path.Dir(name)) // any error comes again below
	if _, err = k.visible.Resolve(name); err == nil {
		err = k.Files.Remove(path.Join(folder, path.Base(name)))
	}
	if err != nil {
		return "", failure(given, "deleted", err)
	}
	return "Deleted " + name, nil
}
