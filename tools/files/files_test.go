package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loupe/core/tool"
	"loupe/tools/files"
	"loupe/tools/internal/web/webtest"
)

func directory(t *testing.T, contents map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range contents {
		if err := files.Dir(root).WriteFile(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func fileTools(t *testing.T, change func(*files.Options)) tool.Toolkit {
	t.Helper()
	options := files.DefaultOptions()
	change(&options)
	kit, err := files.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return kit
}

// play makes the calls of a script in order. Each line is `call → result`.
func play(t *testing.T, kit tool.Provider, script string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		call, want, _ := strings.Cut(strings.TrimSpace(line), " → ")
		if got := strings.ReplaceAll(webtest.Call(t, kit, call), "\n", "⏎"); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", call, got, want)
		}
	}
}

func TestFileTools(t *testing.T) {
	root := directory(t, map[string]string{"work/.git/config": "heron", "work/logo.png": "PNG\x00", "work/z.txt": "İİ a heron", "other.txt": "heron"})
	play(t, fileTools(t, func(o *files.Options) {
		o.Files, o.BaseDir, o.All, o.ExposeBaseDirectory = files.Dir(root), "work", true, true
	}), `
		save_file {"file_name":"/notes/a.txt","contents":"one\nHeron\nthree\n"} → notes/a.txt
		save_file {"file_name":"notes/a.txt","contents":"","overwrite":false} → Error: notes/a.txt exists already, and overwrite is false
		save_file {"file_name":"notes","contents":""} → Error: "notes" cannot be saved: it is a folder or another thing that is not a file
		read_file_chunk {"file_name":"notes/a.txt","start_line":1,"end_line":99} → Heron⏎three
		read_file_chunk {"file_name":"notes/a.txt","start_line":3,"end_line":3} → Error: start_line is 3, but notes/a.txt has 3 lines, counted from 0
		read_file_chunk {"file_name":"notes/a.txt","start_line":1,"end_line":0} → Error: end_line is 0, which is before start_line, 1
		replace_file_chunk {"file_name":"notes/a.txt","start_line":2,"end_line":2,"chunk":"3\n4"} → notes/a.txt
		read_file {"file_name":"./notes/a.txt"} → one⏎Heron⏎3⏎4⏎
		read_file {"file_name":"notes"} → Error: notes cannot be read: it is a folder
		list_files {} → ["logo.png","notes/","z.txt"]
		list_files {"directory":"z.txt"} → Error: z.txt is a file, not a folder
		search_files {"pattern":"*.txt"} → {"pattern":"*.txt","matches_found":1,"base_directory":"work","files":["z.txt"]}
		search_files {"pattern":"**/*.txt"} → {"pattern":"**/*.txt","matches_found":2,"base_directory":"work","files":["notes/a.txt","z.txt"]}
		search_files {"pattern":"["} → Error: "[" is not a valid pattern: try *.txt or **/*.txt
		search_content {"query":"HERON","limit":1} → {"query":"HERON","matches_found":2,"files":[{"file":"z.txt","line":0,"snippet":"İİ a heron"}],"more":true,"skipped":["logo.png cannot be read: it is binary, not text, or is UTF-16 with no byte order mark"]}
		search_content {"query":"hero","directory":"notes"} → {"query":"hero","matches_found":1,"files":[{"file":"notes/a.txt","line":1,"snippet":"one\nHeron\n3\n4\n"}]}
		search_content {"query":"the hérons","directory":"notes"} → {"query":"the hérons","matches_found":1,"files":[{"file":"notes/a.txt","line":0,"snippet":"one\nHeron\n3\n4","inexact":true}]}
		search_content {"query":"a crane","directory":"notes"} → {"query":"a crane","matches_found":0,"files":[]}
		delete_file {"file_name":"notes/a.txt"} → Deleted notes/a.txt
		delete_file {"file_name":"notes/a.txt"} → Error: notes/a.txt does not exist
		delete_file {"file_name":""} → Error: "" is the tool's own directory, which cannot be deleted
		read_file {"file_name":"../other.txt"} → Error: ../other.txt is outside the directory that the tool may use`)
}

func TestAnEditKeepsTheEncodingAndLineEnds(t *testing.T) {
	for before, after := range map[string]string{
		"a\r\nb\r\nc":              "a\r\nx\r\ny\r\nc",
		"a\rb\r":                   "a\rx\ry\r",
		"\ufeffa\nb":               "\ufeffa\nx\ny",
		"\xff\xfea\x00\n\x00b\x00": "\xff\xfea\x00\n\x00x\x00\n\x00y\x00",
	} {
		root := directory(t, map[string]string{"f": before})
		play(t, fileTools(t, func(o *files.Options) { o.BaseDir = root }), `
			read_file_chunk {"file_name":"f","start_line":0,"end_line":1} → a⏎b
			replace_file_chunk {"file_name":"f","start_line":1,"end_line":1,"chunk":"x\ny"} → f`)
		if got, _ := os.ReadFile(filepath.Join(root, "f")); string(got) != after {
			t.Errorf("%q became %q, want %q", before, got, after)
		}
	}
}

func TestEncodingsAndLimits(t *testing.T) {
	root := directory(t, map[string]string{"long": "123456", "tall": "1;2;3"})
	kit := fileTools(t, func(o *files.Options) { o.BaseDir, o.MaxFileLength, o.MaxFileLines, o.LineSeparator = root, 5, 2, ";" })
	play(t, kit, `
		save_file {"file_name":"f","contents":"café","encoding":"latin-1"} → f
		read_file {"file_name":"f"} → Error: f cannot be read: it is not UTF-8 text
		read_file {"file_name":"f","encoding":"cp1252"} → café
		save_file {"file_name":"f","contents":"猫","encoding":"latin-1"} → Error: "f" cannot be saved: the encoding lacks some of its characters; use utf-8
		read_file {"file_name":"long"} → Error: long has 6 characters, and max_file_length is 5: use read_file_chunk
		read_file {"file_name":"tall"} → Error: tall has 3 lines, and max_file_lines is 2: use read_file_chunk
		read_file_chunk {"file_name":"tall","start_line":1,"end_line":2} → 2;3`)
	if len(kit.Tools) != 7 {
		t.Errorf("%d tools are offered by default", len(kit.Tools))
	}
}

func TestReadTools(t *testing.T) {
	all := files.Dir(directory(t, map[string]string{"docs/a": "1\r\n2\r\n3", "docs/deep/b": "b"}))
	read, _ := files.NewFileRead(files.FileReadOptions{Files: all, FilePath: "docs/deep/b"})
	play(t, read, `
		read_file_lines {"file_path":"docs/a"} → 1⏎2⏎3
		read_file_lines {"file_path":"docs/a","start_line":2,"line_count":1} → 2⏎
		read_file_lines {"file_path":"docs/a","start_line":4} → Error: start_line is 4, but docs/a has 3 lines
		read_file_lines {"file_path":""} → b`)
	open, _ := files.NewDirectoryRead(files.DirectoryReadOptions{Files: all})
	play(t, open, `
		read_directory {"directory":"docs/"} → ["docs/a","docs/deep/b"]
		read_directory {"directory":"gone"} → Error: gone does not exist`)
	fixed, _ := files.NewDirectoryRead(files.DirectoryReadOptions{Files: all, Directory: "docs/deep"})
	play(t, fixed, `read_directory {} → ["docs/deep/b"]`)
}
