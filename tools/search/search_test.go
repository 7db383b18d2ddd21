package search_test

import (
	"archive/zip"
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/core/knowledge"
	"loupe/core/tool"
	"loupe/tools/internal/web/webtest"
	"loupe/tools/search"
)

func build(t *testing.T, name string, options search.Options) tool.Toolkit {
	t.Helper()
	kit, err := search.New(name, options)
	if err != nil {
		t.Fatal(err)
	}
	return kit
}

// ask calls a toolkit's tool and returns what the model would get.
func ask(t *testing.T, name string, options search.Options, arguments string) string {
	t.Helper()
	kit := build(t, name, options)
	return webtest.Call(t, kit, kit.Tools[0].Name+" "+arguments)
}

func withFiles(texts map[string]string) search.Options {
	all := fstest.MapFS{}
	for name, text := range texts {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	options := search.DefaultOptions()
	options.Files = all
	return options
}

const needle = "The lighthouse keeper owns seventeen herons."

// haystack puts the needle among other sentences, each in a template.
func haystack(template string) string {
	filler := strings.Repeat(fmt.Sprintf(template, "An ordinary delivery of flour."), 200)
	return filler + fmt.Sprintf(template, needle) + filler
}

func docx(t *testing.T, body string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	err := archive.AddFS(fstest.MapFS{"word/document.xml": {Data: []byte(`<w:document xmlns:w="w">` + body + `</w:document>`)}})
	if err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	return data.String()
}

// pdf has a page for each text.
func pdf(texts ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}
	var kids []string
	for _, text := range texts {
		stream := "BT /F 12 Tf 20 700 Td (" + text + ") Tj ET"
		kids = append(kids, fmt.Sprintf("%d 0 R", len(objects)+1))
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(stream), stream))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(kids), strings.Join(kids, " "))
	var file, table strings.Builder
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF", &file, len(objects)+1, &table, file.Len())
}

func TestEachFileToolFindsThePassage(t *testing.T) {
	options := withFiles(map[string]string{
		"a.txt": haystack("%s\n\n"), "export": "id;note\n" + haystack("7;%s\n"), "a.json": "[" + haystack(`{"note":%q},`) + "{}]",
		"a.mdx": haystack("## Part\n\n%s\n"), "a.xml": "<all>" + haystack(`<note id="7">%s</note>`) + "</all>",
		"a.docx": docx(t, haystack("<w:p><w:r><w:t>%s</w:t></w:r></w:p>")), "a.pdf": pdf("Flour.", needle),
		"docs/a.html": haystack("<p>%s"), "docs/logo.png": "\x00", "docs/.env": "lighthouse",
	})
	for _, c := range []struct{ toolkit, arguments, want string }{
		{"TXTSearchTool", `"search_query":"lighthouses","txt":"/a.txt"`, `"source":"a.txt","line":393`},
		{"CSVSearchTool", `"search_query":"lighthouse","csv":"export"`, `"place":"row 201","text":"id: 7\nnote: The`},
		{"JSONSearchTool", `"search_query":"lighthouse","json_path":"a.json"`, `"place":"$[200]"`},
		{"MDXSearchTool", `"search_query":"lighthouse","mdx":"a.mdx"`, `"line":601,"place":"Part"`},
		{"XMLSearchTool", `"search_query":"lighthouse","xml":"a.xml"`, `"place":"/all/note[201]"`},
		{"DOCXSearchTool", `"search_query":"lighthouse","docx":"a.docx"`, `"source":"a.docx"`},
		{"PDFSearchTool", `"query":"lighthouse","pdf":"a.pdf"`, `"place":"page 2"`},
		{"DirectorySearchTool", `"search_query":"lighthouse","directory":"docs"`, `"skipped":["docs/logo.png: it is binary`},
		{"RagTool", `"query":"lighthouse","limit":1`, `"score":1`},
	} {
		got := ask(t, c.toolkit, options, "{"+c.arguments+"}")
		if webtest.Contains(t, got, needle, c.want); gjson.Get(got, "passages.#").Int() != 1 || len(got) > 1500 {
			t.Errorf("%s gave more than the passage: %s", c.toolkit, got)
		}
	}
	found, err := knowledge.Base{Files: options.Files, Paths: []string{"a.pdf", "a.docx"}, Read: search.Reader(nil)}.Search(t.Context(), "heron")
	if err != nil || len(found) != 2 {
		t.Errorf("a knowledge base found %v, %v", found, err)
	}
}

func TestFailuresNameTheCause(t *testing.T) {
	options := withFiles(map[string]string{"docs/scan.pdf": pdf(""), "docs/cut.pdf": pdf(needle)[:60]})
	for source, want := range map[string]string{
		"docs/scan.pdf": "probably a scan", "docs/cut.pdf": "damaged PDF", "docs": "is a folder", "../a.pdf": "outside", "": "pdf is not given",
		"docs/a.pdf": "does not exist. Its folder has docs/cut.pdf, docs/scan.pdf",
	} {
		webtest.Contains(t, ask(t, "PDFSearchTool", options, `{"query":"x","pdf":"`+source+`"}`), "Error", want)
	}
	webtest.Contains(t, ask(t, "GithubSearchTool", options, `{"search_query":"x","github_repo":"a/b","content_types":["pr"]}`), "gh_token is not set")
	webtest.Contains(t, ask(t, "YoutubeChannelSearchTool", options, `{"search_query":"x","youtube_channel_handle":"@a"}`), "youtube_api_key is not set")
	webtest.Contains(t, ask(t, "PGSearchTool", options, `{"search_query":"x"}`), "db_uri is not set")
}

func TestAGivenSourceLeavesTheSchema(t *testing.T) {
	for _, c := range []struct {
		toolkit string
		options search.Options
		want    string
	}{
		{"CSVSearchTool", search.Options{}, `["search_query","csv"]`},
		{"CSVSearchTool", search.Options{CSV: "a"}, `["search_query"]`},
		{"PDFSearchTool", search.Options{PDF: "a"}, `["query"]`},
		{"DOCXSearchTool", search.Options{DOCX: "a"}, `["search_query","docx"]`},
		{"GithubSearchTool", search.Options{GitHubRepo: "a/b"}, `["search_query","content_types"]`},
		{"GithubSearchTool", search.Options{GitHubRepo: "a/b", ContentTypes: []string{"pr"}}, `["search_query"]`},
		{"RagTool", search.Options{}, `["query","similarity_threshold","limit"]`},
	} {
		webtest.Equal(t, gjson.GetBytes(build(t, c.toolkit, c.options).Tools[0].Parameters, "properties.@keys").Raw, c.want)
	}
	options := withFiles(map[string]string{"a.docx": docx(t, "<w:t>heron</w:t>")})
	options.DOCX = "a.docx"
	webtest.Contains(t, ask(t, "DOCXSearchTool", options, `{"search_query":"heron","docx":null}`), `"text":"heron"`)
}

func TestOptionsThatCannotWorkAreNamed(t *testing.T) {
	for want, options := range map[string]search.Options{
		"summarize": {Summarize: true}, "adapter and config": {Config: map[string]any{}}, "does not take pdf": {PDF: "a"},
		"limit is 101": {Limit: 101}, "db_uri must be": {DBURI: "postgres://ann:hunter2@db/shop"},
	} {
		_, err := search.New("PGSearchTool", options)
		if webtest.Contains(t, fmt.Sprint(err), want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the password is in %v", err)
		}
	}
}

func TestAFileIsIndexedOncePerVersion(t *testing.T) {
	options, indexed := withFiles(map[string]string{"a.txt": "heron"}), 0
	options.Cache, options.Progress = &search.Cache{}, func(string, int, int) { indexed++ }
	ask(t, "TXTSearchTool", options, `{"search_query":"heron","txt":"a.txt"}`)
	ask(t, "RagTool", options, `{"query":"heron"}`)
	options.Files.(fstest.MapFS)["a.txt"] = &fstest.MapFile{Data: []byte("crane"), ModTime: time.Unix(1, 0)}
	if webtest.Contains(t, ask(t, "RagTool", options, `{"query":"heron"}`), "No passage matches"); indexed != 2 {
		t.Errorf("it was indexed %d times", indexed)
	}
}

// birdEmbedder knows that a heron is a bird.
type birdEmbedder struct{}

func (birdEmbedder) Info() chat.ModelInfo { return chat.ModelInfo{ID: "birds"} }

func (birdEmbedder) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		birds := float32(strings.Count(text, "bird") + strings.Count(text, "heron"))
		vectors = append(vectors, []float32{birds, 1 - birds})
	}
	return vectors, nil
}

func TestTheThresholdAppliesToMeaning(t *testing.T) {
	options := withFiles(map[string]string{"a": "heron", "b": "flour"})
	options.Embedder = birdEmbedder{}
	options.SimilarityThreshold = 0.6
	webtest.Equal(t, gjson.Get(ask(t, "RagTool", options, `{"query":"bird"}`), "[passages.#.source,cut]").Raw,
		`[["a"],"Only the best 1 of 2 passages are shown. The others score below similarity_threshold, 0.6."]`)
	webtest.Equal(t, gjson.Get(ask(t, "RagTool", options, `{"query":"bird","similarity_threshold":0}`), "passages.#.score").Raw, `[1,0.5]`)
	options.Sources = []string{"b"}
	webtest.Contains(t, ask(t, "RagTool", options, `{"query":"bird"}`), "scores 0.5, which is below similarity_threshold")
}

func TestAWeakerMatchIsKeptAndACutIsTold(t *testing.T) {
	options := withFiles(map[string]string{
		"a.csv":  "city,status\n" + strings.Repeat("Porto,late\n", 10) + strings.Repeat("Lyon,sent\n", 2),
		"fr/faq": "Quelle est la date ? Quelle est la taille ?", "fr/terms": "Garantie : 26 mois.",
	})
	for query, want := range map[string]string{"Porto": `[5,"Only the best 5 of 10 matching passages`, "status sent": `[2]`} {
		got := ask(t, "CSVSearchTool", options, `{"search_query":"`+query+`","csv":"a.csv"}`)
		webtest.Contains(t, gjson.Get(got, "[passages.#,cut]").Raw, want)
	}
	webtest.Contains(t, ask(t, "DirectorySearchTool", options, `{"search_query":"Quelle est la garantie ?","directory":"fr"}`), "26 mois")
}
