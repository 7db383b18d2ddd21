//go:build !js

package search_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"loupe/core/knowledge"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/search"
)

func TestHiddenFilesAreNotSearched(t *testing.T) {
	options := withFiles(map[string]string{".env": "key hush", ".git/config": "key hush", "docs/.a.csv": "key,hush", "docs/a.txt": "key ring"})
	for name, target := range map[string]string{"docs/settings": "../.env", "repo": ".git"} {
		options.Files.(fstest.MapFS)[name] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	for _, name := range []string{".env", ".git", ".git/config", ".git/gone", "docs/.a.csv", "docs/settings", "repo/config"} {
		webtest.Contains(t, ask(t, "TXTSearchTool", options, `{"search_query":"key","txt":"`+name+`"}`), "Error", "hidden")
		webtest.Contains(t, ask(t, "DirectorySearchTool", options, `{"search_query":"key","directory":"`+name+`"}`), "Error", "hidden")
	}
	for _, got := range []string{
		ask(t, "RagTool", options, `{"query":"key"}`),
		webtest.Call(t, knowledge.Base{Files: options.Files}, `search_knowledge_base {"query":"key"}`),
	} {
		if webtest.Contains(t, got, "key ring"); strings.Contains(got, "hush") || strings.Contains(got, "skipped") {
			t.Errorf("got %s", got)
		}
	}
	options.AllowHidden = true
	webtest.Contains(t, ask(t, "TXTSearchTool", options, `{"search_query":"key","txt":".env"}`), "hush")
	webtest.Contains(t, webtest.Call(t, knowledge.Base{Files: options.Files, AllowHidden: true}, `search_knowledge_base {"query":"key"}`), "hush")
}

func TestAModelCannotChooseAPrivateAddress(t *testing.T) {
	server := httptest.NewServer(webtest.Answer(200, "<p>hush"))
	defer server.Close()
	cache := &search.Cache{}
	for toolkit, c := range map[string]struct {
		argument   string
		configured search.Options
	}{
		"WebsiteSearchTool":  {"website", search.Options{Website: server.URL, Cache: cache}},
		"CodeDocsSearchTool": {"docs_url", search.Options{DocsURL: server.URL, Cache: cache}},
	} {
		webtest.Contains(t, ask(t, toolkit, c.configured, `{"search_query":"hush"}`), `"text":"hush"`)
		chosen := fmt.Sprintf(`{"search_query":"hush",%q:%q}`, c.argument, server.URL)
		webtest.Contains(t, ask(t, toolkit, search.Options{Cache: cache}, chosen), "Error", "private network")
		webtest.Contains(t, ask(t, toolkit, search.Options{AllowPrivate: true}, chosen), `"text":"hush"`)
	}
	webtest.Contains(t, ask(t, "RagTool", search.Options{Sources: []string{server.URL}}, `{"query":"hush"}`), `"text":"hush"`)

	untouched := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer untouched.Close()
	webtest.Contains(t, ask(t, "CSVSearchTool", search.Options{}, `{"search_query":"x","csv":"`+untouched.URL+`"}`), "Error", "private network")
}

func TestEveryRowOfATableIsFound(t *testing.T) {
	for table, assumed := range map[string]string{
		"Ann,Oslo,5\nBob,Rome,6": "a.csv: The table is taken to have no header",
		"Ann,Oslo":               "a.csv: The table is taken to have no header",
		"Ann,Oslo\n" + strings.Repeat("Bob,Rome\n", 300): "a.csv: The header is taken to be: Ann, Oslo",
	} {
		options := withFiles(map[string]string{"a.csv": table})
		got := ask(t, "CSVSearchTool", options, `{"search_query":"Ann","csv":"a.csv"}`)
		first, _, _ := strings.Cut(got, "}")
		if webtest.Contains(t, first, "Ann", "Oslo"); strings.Contains(first, "Bob") {
			t.Errorf("the best passage is %s", first)
		}
		webtest.Contains(t, got, assumed)
		options.DBURI = "a.csv"
		webtest.Equal(t, ask(t, "PGSearchTool", options, `{"search_query":"Ann"}`), got)
	}
}
