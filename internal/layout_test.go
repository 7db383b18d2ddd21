package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layer is a set of folders, with all below them, and the other folders that they may import.
type layer struct{ folders, imports string }

const (
	// helpers know nothing of projects or runs, so that the library may use them too.
	helpers  = "internal/arguments internal/cost internal/diag internal/doctext internal/endpoint internal/gotype internal/govalue internal/jsonutil internal/markdown internal/mcptext internal/randomid internal/retrieval internal/secret internal/suggest internal/textcall internal/userfiles"
	seams    = "internal/host internal/provider internal/runner internal/source"
	features = "internal/convert internal/experiment internal/lint"
	library  = "core tools " + helpers
)

// The first layer that holds a file counts. The compiler forbids circles.
var goLayers = []layer{
	{helpers, "core/chat core/schema"},
	{"core/fetch core/internal/recent core/internal/seeded core/schema", helpers},
	{"core/chat", "core/schema " + helpers},
	{"core/agent core/knowledge core/tool", "core/chat core/schema core/internal/recent " + helpers},
	{"core", "core/chat core/fetch core/internal core/schema " + helpers}, // the dialects
	{"tools", library},
	{"internal/project", "core " + helpers},
	{seams, "internal/project web/python " + library},
	{features, "internal/project " + seams + " " + library},
	{"internal/service", "internal " + library},
	{"cmd", "internal web " + library},
	{"wasm", "internal core/fetch"},
	{"serve.go web/relay", ""},
	{"web/manual", ""},
	{"web/embed.go web/python", ""},
}

// Biome forbids circles.
var webLayers = []layer{
	{"web/src/api web/src/go", ""},
	{"web/src/sandbox", "web/src/api web/src/go"},
	{"web/src/document", "web/src/api web/src/sandbox internal/secret"},
	{"web/src/trace", "web/src/api web/src/sandbox web/src/document"},
	{"web/src/page web/src/offline", "web/src/api web/src/sandbox web/src/document web/src/trace web/public"},
	{"web/src/embed web/src/globals.d", "web/src"},
}

func within(folders, name string) bool {
	return slices.ContainsFunc(strings.Fields(folders), func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

func checkImports(t *testing.T, layers []layer, file string, imports []string) {
	t.Helper()
	at := slices.IndexFunc(layers, func(l layer) bool { return within(l.folders, file) })
	if at < 0 {
		t.Errorf("%s is in no layer; add its folder to one", file)
		return
	}
	for _, imported := range imports {
		own := layers[at].folders
		if own == "core" { // one dialect knows no other
			own = path.Dir(file)
		}
		if !within(own+" "+layers[at].imports, imported) {
			t.Errorf("%s must not import %s", file, imported)
		}
	}
}

// sources returns the text of each file below a folder whose name has that form.
func sources(t *testing.T, folder string, form *regexp.Regexp) map[string]string {
	t.Helper()
	root, texts := os.DirFS(".."), map[string]string{}
	err := fs.WalkDir(root, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != folder && (entry.Name()[0] == '.' || within("dist node_modules testdata", entry.Name())):
			err = fs.SkipDir
		case form.MatchString(name) && !strings.HasSuffix(name, "_test.go"):
			var text []byte
			text, err = fs.ReadFile(root, name)
			texts[name] = string(text)
		}
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("%s has %d sources: %v", folder, len(texts), err)
	}
	return texts
}

// The files are parsed here so that those of every platform are seen.
func TestGoImportsRunOneWay(t *testing.T) {
	for file, text := range sources(t, ".", regexp.MustCompile(`\.go$`)) {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, text, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		var imports []string
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if ours, ok := strings.CutPrefix(imported, "loupe/"); ok {
				imports = append(imports, ours)
			} else if imported == "syscall/js" && !within("wasm", file) {
				t.Errorf("%s must leave syscall/js to wasm/", file)
			}
		}
		checkImports(t, goLayers, file, imports)
	}
}

func TestTypeScriptImportsRunOneWay(t *testing.T) {
	relativeImport := regexp.MustCompile(`\b(?:from |import |import\(\s*)"(\.\.?/[^"]*)"`)
	for file, text := range sources(t, "web/src", regexp.MustCompile(`\.tsx?$`)) {
		var imports []string
		for _, match := range relativeImport.FindAllStringSubmatch(text, -1) {
			imports = append(imports, path.Join(path.Dir(file), match[1]))
		}
		checkImports(t, webLayers, strings.TrimSuffix(file, ".ts"), imports)
	}
}
