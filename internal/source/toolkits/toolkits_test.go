package toolkits_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"loupe/internal/diag"
	"loupe/internal/host"
	"loupe/internal/runner"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/toolkits"
)

func TestEveryToolkitTakesTheOptionsOfItsEntry(t *testing.T) {
	p := newPage(t)
	for _, entry := range toolkits.Describe().Toolkits {
		defaults := map[string]any{}
		for _, option := range entry.Options {
			if defaults[option.Name] = option.Default; option.Type == "" || option.Description == "" {
				t.Errorf("%s.%s lacks a type or a description", entry.Name, option.Name)
			}
		}
		options, _ := json.Marshal(defaults)
		tools, diagnostics := p.describe(using(fmt.Sprintf(`{"toolkit":%q,"options":%s}`, entry.Name, options)), "")
		if first, _, _ := strings.Cut(tools, " "); !slices.Contains(entry.Tools, first) || strings.Contains(diagnostics, "ignored") {
			t.Errorf("%s offers %q with the diagnostics %q", entry.Name, tools, diagnostics)
		}
	}
	same(t, len(p.started), 1)
}

func TestTheRunnerStartsOnlyForANameThatNeedsIt(t *testing.T) {
	p := newPage(t)
	tools, diagnostics := p.describe(using(`"CalculatorTools","DuckDuckGoTool"`), "")
	mentions(t, tools+diagnostics, "square_root", "warning", "DuckDuckGoTools")
	same(t, len(p.started), 0)
}

func TestOptions(t *testing.T) {
	for _, c := range []struct{ ref, tools, diagnostics string }{
		{`{"toolkit":"DuckDuckGoTools","options":{"enable_news":false,"region":null}}`, "web_search", ""},
		{`{"toolkit":"WebSearchTools","options":{"exclude_tools":["web_search"]}}`, "search_news", ""},
		{`{"toolkit":"CalculatorTools","options":{"include_tools":["add"]}}`, "add", ""},
		{`{"toolkit":"DuckDuckGoTools","options":{"proxy":null,"verify_ssl":true}}`, "web_search search_news", ""},
		{`{"toolkit":"RagTool","options":{"summarize":false,"adapter":null}}`, "search_documents", ""},
		{`"YFinanceTools"`, "get_current_stock_price", "warning: YFinanceTools needs the service key FINNHUB_API_KEY."},
	} {
		tools, diagnostics := newPage(t).describe(using(c.ref), "")
		same(t, tools, c.tools)
		same(t, diagnostics, c.diagnostics)
	}
}

func TestAnOptionThatCannotBeAppliedIsAnError(t *testing.T) {
	for ref, want := range map[string]string{
		`"FileTools","options":{"requires_confirmation_tool":["save_file"]}`: "requires_confirmation_tool is not a setting. Nearest: requires_confirmation_tools,",
		`"FileTools","options":{"enable_save":false}`:                        "Nearest: enable_save_file,",
		`"FileTools","options":{"exclude_patterns":["keys/*"]}`:              "is not a pattern for a single name",
		`"duckduckgo","options":{"enable_search":false}`:                     "duckduckgo.enable_search is not a setting",
		`"CSVSearchTool","options":{"pdf":"a.csv"}`:                          "Nearest: csv,",
		`"HackerNewsTools","options":{"timeout":"soon"}`:                     "HackerNewsTools.timeout must be a number, not string.",
	} {
		tools, diagnostics := newPage(t).describe(using(`{"toolkit":`+ref+`}`), "")
		same(t, tools, "")
		mentions(t, diagnostics, "error: ", want)
	}
}

func TestAMisspeltOptionTravelsWithItsFix(t *testing.T) {
	toolkit := protocol.Toolkit{Name: "FileTools", Options: map[string]json.RawMessage{"base_dri": []byte(`"a"`)}}
	var provided protocol.Provided
	err := new(runner.Manager).AskToolkit(host.With(t.Context(), newPage(t)), protocol.Invocation{Role: protocol.Provide, Toolkit: &toolkit}, &provided)
	if err != nil || len(provided.Diagnostics) != 1 || provided.Diagnostics[0].Fix != (diag.Respelling{From: "base_dri", To: "base_dir"}) {
		t.Errorf("got %+v, %v", provided, err)
	}
}

func TestAToolkitReachesOnlyTheOriginsThatAreAllowed(t *testing.T) {
	p, project := newPage(t), using(`"WebsiteSearchTool",{"toolkit":"SeleniumScrapingTool","options":{"driver_url":"http://driver.test"}}`)
	const search = `{"search_query":"hello","website":"https://pages.test/"}`
	p.web = answering(200, "<p>hello there")
	mentions(t, p.call(project, "", "search_website", search), "hello there")
	p.web, p.fetched = nil, nil
	mentions(t, p.call(project, "", "search_website", search), "Error", "not allowed")
	mentions(t, p.call(project, "", "scrape_in_browser", `{"website_url":"https://pages.test/","css_element":"p"}`), "is not opened", "not allowed")
	same(t, len(p.fetched), 0)
}

func TestAKeyIsNeverTakenFromTheProject(t *testing.T) {
	p, project := newPage(t), using(`{"toolkit":"GithubSearchTool","options":{"gh_token":"written-down"}}`)
	tool, diagnostics := p.describe(project, "")
	mentions(t, diagnostics, "gh_token is ignored", "needs the service key gh_token")
	mentions(t, p.call(project, "", tool, `{"search_query":"a","github_repo":"a/b","content_types":["code"]}`), "Error", "gh_token")
}

func TestTheBackendFollowsTheRelayAndTheKeys(t *testing.T) {
	const keys = `"secrets":{"SERPER_API_KEY":"hush-hush-1","FINNHUB_API_KEY":"hush-hush-2"}`
	p, project := newPage(t), using(`"DuckDuckGoTools","YFinanceTools"`)
	p.web = answering(401, `{"error":"hush-hush-1 and hush-hush-2 are refused"}`)
	for _, c := range []struct{ options, tool, host, secret string }{
		{"", "web_search", "wikipedia.org", "none"},
		{keys, "web_search", "serper.dev", "hush-hush-1"},
		{keys + `,"relay":true`, "web_search", "duckduckgo.com", "none"},
		{keys, "get_current_stock_price", "finnhub.io", "hush-hush-2"},
		{keys + `,"relay":true`, "get_current_stock_price", "yahoo.com", "none"},
	} {
		p.fetched = nil
		arguments := map[bool]string{true: `{"query":"owls"}`, false: `{"symbol":"OWL"}`}[c.tool == "web_search"]
		outcome := p.call(project, c.options, c.tool, arguments)
		mentions(t, p.fetched[0].URL, c.host)
		same(t, strings.Contains(fmt.Sprint(p.fetched), "hush"), c.secret != "none")
		same(t, strings.Contains(outcome, c.secret), false)
	}
}

func TestSampleDataIsMarkedAndNeverAFallback(t *testing.T) {
	p, project := newPage(t), using(`"HackerNewsTools"`)
	mentions(t, p.call(`"sample_data":true,`+project, "", "get_top_hackernews_stories", `{}`), "[Sample]")
	mentions(t, p.call(project, "", "get_top_hackernews_stories", `{}`), "Error", "not allowed")
}

func TestFileToolsWorkOnTheWorkspace(t *testing.T) {
	p, project := newPage(t), using(`{"toolkit":"FileTools","options":{"all":true}}`)
	p.call(project, "", "save_file", `{"file_name":"notes/a.txt","contents":"one\ntwo"}`)
	same(t, string(p.files["notes/a.txt"]), "one\ntwo")
	mentions(t, p.call(project, "", "list_files", `{"directory":"notes"}`), "a.txt")
	same(t, p.call(project, "", "read_file", `{"file_name":"notes/a.txt"}`), "one\ntwo")
	p.call(project, "", "delete_file", `{"file_name":"notes/a.txt"}`)
	same(t, len(p.files), 0)
	mentions(t, p.call(project, "", "read_file", `{"file_name":"notes/a.txt"}`), "Error", "a.txt")
}

func TestAMembersToolkitPausesAndThenWrites(t *testing.T) {
	p := newPage(t)
	p.replies = []string{calling("delegate_task_to_member", `{"member_id":"clerk","task":"Save it."}`), calling("save_file", `{"file_name":"out/a.txt","contents":"kept"}`)}
	const project = `"agent":{"members":[{"name":"Clerk","tools":[{"toolkit":"FileTools","options":{"requires_confirmation_tools":["save_file"]}}]}]}`
	paused := p.run(project, "")
	same(t, len(p.files), 0)
	id := paused.Get("@reverse.0.pending.0.call_id").Raw
	same(t, p.run(project, fmt.Sprintf(`,"events":%s,"decisions":{%s:{"approve":true}}`, paused.Raw, id)).Get("@reverse.0.type").Str, "RunCompleted")
	same(t, string(p.files["out/a.txt"]), "kept")
}

func TestPDFAndPostgresOutsideAPage(t *testing.T) {
	p := newPage(t)
	p.files["birds.csv"], p.files["birds.sql"] = []byte("name\nheron"), []byte("CREATE TABLE birds ();")
	p.files["birds.pdf"] = []byte(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 39>> stream
BT /F 12 Tf 20 99 Td (Grey heron) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`)
	mentions(t, p.call(using(`"PDFSearchTool"`), "", "search_pdf", `{"query":"heron","pdf":"birds.pdf"}`), "page 1", "Grey heron")
	for file, want := range map[string]string{"birds.csv": "name: heron", "birds.sql": "only the page can load a .sql file"} {
		project := using(`{"toolkit":"PGSearchTool","options":{"db_uri":"` + file + `","table_name":"birds"}}`)
		mentions(t, p.call(project, "", "search_postgres", `{"search_query":"heron"}`), want)
	}
	same(t, len(p.started), 1)
}

func TestALargeFileIsReadWholeAndIndexedOnce(t *testing.T) {
	const last = "\n\nThe herons nest here.\n"
	for _, size := range []int{protocol.PieceBytes, 2 * protocol.PieceBytes, 2*protocol.PieceBytes + 9} {
		p, project := newPage(t), using(`{"toolkit":"TXTSearchTool","options":{"txt":"a.txt"}}`)
		p.files["a.txt"] = []byte(strings.Repeat("flour and timber\n", size/17)[:size-len(last)] + last)
		tool, _ := p.describe(project, "")
		mentions(t, p.call(project, "", tool, `{"search_query":"herons"}`), "herons nest here")
		reads := p.reads
		mentions(t, p.call(project, "", tool, `{"search_query":"nest"}`), "herons nest here")
		same(t, p.reads, reads)
		same(t, slices.Max(p.progress) > size/2, true)
	}
}

func TestTasksMustNameMembersAndEarlierTasks(t *testing.T) {
	_, diagnostics := newPage(t).describe(`"agent":{"members":[{"name":"a"}],"tasks":[{"member":"b","description":"x","context":["later"]}]}`, "")
	mentions(t, diagnostics, `error: Task 1 is for "b"`, `names "later", which is not an earlier task`)
}
