// Package files has the toolkits that read, write and list files: FileTools,
// FileReadTool and DirectoryReadTool.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"loupe/core/tool"
	"loupe/internal/userfiles"
)

// Options configure FileTools. Start from [DefaultOptions].
type Options struct {
	BaseDir string `json:"base_dir" jsonschema_description:"The folder that the tools work in and cannot leave."`

	EnableSaveFile         bool `json:"enable_save_file" jsonschema_description:"Offer save_file."`
	EnableReadFile         bool `json:"enable_read_file" jsonschema_description:"Offer read_file."`
	EnableListFiles        bool `json:"enable_list_files" jsonschema_description:"Offer list_files."`
	EnableSearchFiles      bool `json:"enable_search_files" jsonschema_description:"Offer search_files."`
	EnableDeleteFile       bool `json:"enable_delete_file" jsonschema_description:"Offer delete_file."`
	EnableReadFileChunk    bool `json:"enable_read_file_chunk" jsonschema_description:"Offer read_file_chunk."`
	EnableReplaceFileChunk bool `json:"enable_replace_file_chunk" jsonschema_description:"Offer replace_file_chunk."`
	EnableSearchContent    bool `json:"enable_search_content" jsonschema_description:"Offer search_content."`
	All                    bool `json:"all" jsonschema_description:"Offer every tool, delete_file included."`

	ExposeBaseDirectory bool     `json:"expose_base_directory" jsonschema_description:"Name base_dir in the result of search_files."`
	MaxFileLength       int      `json:"max_file_length" jsonschema_description:"The most characters that read_file reads."`
	MaxFileLines        int      `json:"max_file_lines" jsonschema_description:"The most lines that read_file reads."`
	LineSeparator       string   `json:"line_separator" jsonschema_description:"What ends a line, for the tools that count lines."`
	ExcludePatterns     []string `json:"exclude_patterns" jsonschema_description:"Names of files and folders that the tools cannot use, with * and ? as wildcards. Unset, clutter such as node_modules is left out of lists and searches."`

	// Files holds BaseDir. If it is nil, BaseDir is a directory of the operating
	// system, by default the working directory.
	Files FS `json:"-"`
	// AllowHidden lets the tools use names that start with a dot, such as .env.
	AllowHidden bool `json:"-"`
}

// DefaultOptions offer every tool but delete_file.
func DefaultOptions() Options {
	return Options{
		EnableSaveFile: true, EnableReadFile: true, EnableListFiles: true, EnableSearchFiles: true,
		EnableReadFileChunk: true, EnableReplaceFileChunk: true, EnableSearchContent: true,
		MaxFileLength: 10_000_000, MaxFileLines: 100_000, LineSeparator: "\n",
	}
}

var clutter = []string{".git", ".hg", ".svn", ".loupe-*", ".venv", "venv", "node_modules", "__pycache__"}

type toolkit struct {
	Options
	// visible is all that the tools read, and gives the names that they write.
	visible userfiles.Guard
	// writing keeps two changes in one turn from undoing each other, and a read
	// from seeing half a file.
	writing sync.RWMutex
}

// New returns the toolkit FileTools.
func New(options Options) (tool.Toolkit, error) {
	k := &toolkit{Options: options}
	if err := k.settle(); err != nil {
		return tool.Toolkit{}, err
	}
	kit := tool.Toolkit{Name: "FileTools"}
	add := func(enabled bool, name, doc string, function any, params ...string) {
		if enabled || k.All {
			t := tool.Must(tool.New(name, doc, function, params...))
			t.Revision += k.BaseDir // so that no other folder's result is taken from the cache
			t.Reads = userfiles.Versions(k.visible)
			kit.Tools = append(kit.Tools, t)
		}
	}
	add(k.EnableSaveFile, "save_file", "Write text to a file, making any folders that it needs.", k.save)
	add(k.EnableReadFile, "read_file", "Read the whole of a text file.", k.read)
	add(k.EnableListFiles, "list_files", "List what is directly in a folder. The names of folders end in /.", k.list)
	add(k.EnableSearchFiles, "search_files", "Find files by name.\n\nArgs:\n  pattern: A glob: *.csv looks in the top folder, **/*.csv in every folder.", k.searchNames, "pattern")
	add(k.EnableDeleteFile, "delete_file", "Delete a file or an empty folder.\n\nArgs:\n  file_name: The path to delete.", k.remove, "file_name")
	add(k.EnableReadFileChunk, "read_file_chunk", "Read a range of lines from a text file.", k.readChunk)
	add(k.EnableReplaceFileChunk, "replace_file_chunk", "Replace a range of lines in a text file.", k.replaceChunk)
	add(k.EnableSearchContent, "search_content", "Find the text files that best match a query, with an excerpt of each. Those that contain the exact phrase come first.", k.searchContent)
	return kit, nil
}

// settle checks the options and fills in what they leave open.
func (k *toolkit) settle() (err error) {
	if k.MaxFileLength < 1 || k.MaxFileLines < 1 {
		return errors.New("max_file_length and max_file_lines must be 1 or more")
	}
	if k.LineSeparator == "" {
		return errors.New("line_separator is empty")
	}
	for _, pattern := range k.ExcludePatterns {
		if _, err := path.Match(pattern, ""); err != nil || strings.Contains(pattern, "/") {
			return fmt.Errorf("exclude_patterns: %q is not a pattern for a single name, such as keys or *.pem", pattern)
		}
	}
	var base string
	if k.Files == nil {
		k.Files = Dir(cmp.Or(k.BaseDir, "."))
	} else if base, err = userfiles.Clean(k.BaseDir); err != nil {
		return fmt.Errorf("base_dir: %w", err)
	}
	k.visible = userfiles.Guard{Files: k.Files, Base: base, AllowHidden: k.AllowHidden, Excluded: k.ExcludePatterns}
	if k.ExcludePatterns == nil {
		k.visible.Unlisted = clutter
	}
	return nil
}
