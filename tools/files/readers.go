package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"loupe/core/tool"
	"loupe/internal/userfiles"
)

// FileReadOptions configure FileReadTool.
type FileReadOptions struct {
	FilePath string `json:"file_path" jsonschema_description:"The file to read when the model names none."`
	// Files is the working directory if nil.
	Files fs.FS `json:"-"`
	// AllowHidden is as in [Options].
	AllowHidden bool `json:"-"`
}

type fileReadArguments struct {
	FilePath  string `json:"file_path" jsonschema_description:"The path of the file."`
	StartLine int    `json:"start_line" jsonschema:"default=1,minimum=1" jsonschema_description:"The line to start at. The file's first line is 1."`
	LineCount *int   `json:"line_count" jsonschema:"minimum=1" jsonschema_description:"How many lines to read. Leave it out to read to the end."`
}

// NewFileRead returns the toolkit FileReadTool.
func NewFileRead(options FileReadOptions) (tool.Toolkit, error) {
	files := guarded(options.Files, options.AllowHidden)
	doc := "Read a text file, or some of its lines."
	if options.FilePath != "" {
		doc += fmt.Sprintf(" Unless you need another file, give %q as file_path.", options.FilePath)
	}
	read, err := tool.New("read_file_lines", doc, func(in fileReadArguments) (string, error) {
		name := cmp.Or(in.FilePath, options.FilePath)
		if name == "" {
			return "", errors.New("file_path is empty")
		}
		file, err := readText(files, name, "utf-8")
		if err != nil {
			return "", err
		}
		first, last := in.StartLine-1, math.MaxInt
		if in.LineCount != nil {
			last = first + min(*in.LineCount-1, last-first)
		}
		start, end, lines := file.span("\n", first, last)
		if first >= max(lines, 1) {
			return "", fmt.Errorf("start_line is %d, but %s has %d lines", in.StartLine, name, lines)
		}
		return userfiles.WithNewlines(file.text[start:end]), nil
	})
	read.Reads = userfiles.Versions(files)
	return tool.Toolkit{Name: "FileReadTool", Tools: []tool.Tool{read}}, err
}

// DirectoryReadOptions configure DirectoryReadTool.
type DirectoryReadOptions struct {
	Directory string `json:"directory" jsonschema_description:"The folder to list. Unset, the model chooses one."`
	// Files is the working directory if nil.
	Files fs.FS `json:"-"`
	// AllowHidden is as in [Options].
	AllowHidden bool `json:"-"`
}

// NewDirectoryRead returns the toolkit DirectoryReadTool.
func NewDirectoryRead(options DirectoryReadOptions) (tool.Toolkit, error) {
	files := guarded(options.Files, options.AllowHidden)
	list := func(ctx context.Context, directory string) (names []string, err error) {
		root, err := openFolder(files, directory)
		if err != nil {
			return nil, err
		}
		err = walk(ctx, files, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				names = append(names, failure(name+"/", "listed", err).Error())
			} else if !entry.IsDir() {
				names = append(names, name)
			}
			return nil
		})
		return names, err
	}
	read, err := tool.New("read_directory", "List every file in a folder and in the folders below it.\n\nArgs:\n  directory: The path of the folder. The top one is \".\".", list, "directory")
	if options.Directory != "" {
		read, err = tool.New(read.Name, fmt.Sprintf("List every file in the folder %q and in the folders below it.", options.Directory),
			func(ctx context.Context) ([]string, error) { return list(ctx, options.Directory) })
		read.Revision += options.Directory
	}
	read.Reads = userfiles.Versions(files)
	return tool.Toolkit{Name: "DirectoryReadTool", Tools: []tool.Tool{read}}, err
}

func guarded(files fs.FS, allowHidden bool) fs.FS {
	if files == nil {
		files = Dir(".")
	}
	return userfiles.Guard{Files: files, AllowHidden: allowHidden}
}
