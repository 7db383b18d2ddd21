package files_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"loupe/core/tool"
	"loupe/tools/files"
	"loupe/tools/internal/web/webtest"
)

func link(t *testing.T, root string, targets map[string]string) {
	t.Helper()
	for name, target := range targets {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Skip(err)
		}
	}
}

func contentOf(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}

func TestHiddenFilesAreOutOfReach(t *testing.T) {
	secrets := map[string]string{".env": "hush", ".env.local": "hush", ".git/config": "hush", "docs/.ssh/id": "hush", "docs/.netrc": "hush"}
	root := directory(t, secrets)
	link(t, root, map[string]string{"settings": ".env", "repo": ".git", "docs/chain": "../settings", "hook": ".git/new"})
	kits := tool.List{
		fileTools(t, func(o *files.Options) { o.BaseDir, o.All, o.ExcludePatterns = root, true, []string{} }),
		webtest.Must(files.NewFileRead(files.FileReadOptions{Files: os.DirFS(root)})),
		webtest.Must(files.NewDirectoryRead(files.DirectoryReadOptions{Files: files.Dir(root)})),
	}
	for name := range strings.FieldsSeq(".env /.env.local docs/../.env .git .git/config .git/new docs/.ssh/id docs/.netrc settings repo repo/config docs/chain hook") {
		for _, call := range []string{
			`read_file {"file_name":"@"}`, `read_file_chunk {"file_name":"@","start_line":0,"end_line":0}`, `read_file_lines {"file_path":"@"}`,
			`save_file {"file_name":"@","contents":"x"}`, `save_file {"file_name":"@","contents":"x","overwrite":false}`,
			`replace_file_chunk {"file_name":"@","start_line":0,"end_line":0,"chunk":"x"}`, `delete_file {"file_name":"@"}`,
			`list_files {"directory":"@"}`, `read_directory {"directory":"@"}`, `search_content {"query":"hush","directory":"@"}`,
		} {
			if got := webtest.Call(t, kits, strings.Replace(call, "@", name, 1)); !strings.HasPrefix(got, "Error") || !strings.Contains(got, "hidden") {
				t.Errorf("%s with %s: got %s", call, name, got)
			}
		}
	}
	play(t, kits, `
		list_files {} → ["docs/"]
		read_directory {"directory":"."} → []
		search_files {"pattern":"**"} → {"pattern":"**","matches_found":1,"files":["docs/"]}
		search_content {"query":"hush"} → {"query":"hush","matches_found":0,"files":[]}`)
	for name, text := range secrets {
		webtest.Equal(t, contentOf(root, name), text)
	}
	play(t, fileTools(t, func(o *files.Options) { o.BaseDir, o.AllowHidden = root, true }), `read_file {"file_name":"settings"} → hush`)
}

func TestExcludedNamesAreOutOfReach(t *testing.T) {
	root := directory(t, map[string]string{"keys/a.txt": "hush", "b.pem": "hush", "node_modules/c": "open"})
	play(t, fileTools(t, func(o *files.Options) { o.BaseDir, o.ExcludePatterns = root, []string{"keys", "*.PEM"} }), `
		read_file {"file_name":"keys/a.txt"} → Error: keys/a.txt cannot be read: exclude_patterns leaves it out
		save_file {"file_name":"b.pem","contents":""} → Error: "b.pem" cannot be saved: exclude_patterns leaves it out
		list_files {} → ["node_modules/"]`)
	play(t, fileTools(t, func(o *files.Options) { o.BaseDir = root }), `
		list_files {} → ["b.pem","keys/"]
		read_file {"file_name":"node_modules/c"} → open`)
}

func TestLinksDoNotLeadOutside(t *testing.T) {
	root := directory(t, map[string]string{"inside/a": "", "outside/b": "private"})
	link(t, root, map[string]string{"inside/link": "../outside"})
	for _, kit := range []tool.Toolkit{
		fileTools(t, func(o *files.Options) { o.BaseDir, o.All = filepath.Join(root, "inside"), true }),
		fileTools(t, func(o *files.Options) { o.Files, o.BaseDir, o.All = files.Dir(root), "inside", true }),
	} {
		for _, call := range []string{`read_file {"file_name":"link/b"}`, `save_file {"file_name":"link/b","contents":"x"}`, `delete_file {"file_name":"link/b"}`, `list_files {"directory":"link"}`} {
			if got := webtest.Call(t, kit, call); !strings.HasPrefix(got, "Error") || strings.Contains(got, root) {
				t.Errorf("%s: got %s", call, got)
			}
		}
	}
	webtest.Equal(t, contentOf(root, "outside/b"), "private")
}

func TestWhatIsReplacedOrDeletedIsKept(t *testing.T) {
	root := directory(t, map[string]string{"docs/a": "first"})
	link(t, root, map[string]string{"latest": "docs/a"})
	if err := os.Chmod(filepath.Join(root, "docs/a"), 0o750); err != nil {
		t.Fatal(err)
	}
	kit := fileTools(t, func(o *files.Options) { o.BaseDir, o.All = root, true })
	play(t, kit, `
		save_file {"file_name":"latest","contents":"second"} → latest
		replace_file_chunk {"file_name":"docs/a","start_line":0,"end_line":0,"chunk":"third"} → docs/a
		delete_file {"file_name":"latest"} → Deleted latest`)
	if info, err := os.Stat(filepath.Join(root, "docs/a")); err != nil || info.Mode() != 0o750 {
		t.Errorf("the file is now %v, %v", info, err)
	}
	play(t, kit, `
		delete_file {"file_name":"docs/a"} → Deleted docs/a
		delete_file {"file_name":"docs"} → Deleted docs
		list_files {} → []`)
	var versions []string
	kept, _ := fs.Glob(os.DirFS(root), ".loupe-kept/*/docs/a")
	for _, name := range kept {
		versions = append(versions, contentOf(root, name))
	}
	slices.Sort(versions)
	webtest.Equal(t, strings.Join(versions, " "), "first second third")
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	const damaged = "\xff\xfea\x00\n\x00\x00\xd8b\x00"
	root := directory(t, map[string]string{"a": "whole", "utf16": damaged, ".loupe-kept": "a file where the folder belongs"})
	kit := fileTools(t, func(o *files.Options) { o.BaseDir, o.All = root, true })
	for call, want := range map[string]string{
		`save_file {"file_name":"a","contents":"x"}`: "old content cannot be kept",
		`delete_file {"file_name":"a"}`:              "old content cannot be kept",
		`save_file {"file_name":"a","encoding":"utf-16","contents":"` + strings.Repeat("x", 25<<20) + `"}`: "the limit is 50 MB",
		`replace_file_chunk {"file_name":"utf16","start_line":0,"end_line":0,"chunk":"x"}`:                 "it is not valid text",
	} {
		webtest.Contains(t, webtest.Call(t, kit, call), "Error", want)
	}
	webtest.Equal(t, contentOf(root, "a")+contentOf(root, "utf16"), "whole"+damaged)
	if left, _ := os.ReadDir(root); len(left) != 3 {
		t.Errorf("the folder holds %v", left)
	}
}
