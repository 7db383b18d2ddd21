import { expect, test, textOf } from "./support/fixtures";
import { calls, raw } from "./support/servers";

const using = (...tools) => ({ version: 1, agent: { tools } });
const onlyTool = async (api, project) => (await api.describe(project)).tools[0].function.name;

test("a project that names no built-in downloads none", async ({ page, site }) => {
  const before = site.served.length;
  await page.goto(site.url);
  await page.getByText(/tools? offered/).waitFor();
  expect(
    site.served.slice(before).filter((path) => /toolkits|mcp|catalog|pdf|pglite|postgres|yaml/.test(path)),
  ).toEqual([]);
});

test("a factory chooses a toolkit, and typed-in code gets the sample Hacker News", async ({ api, endpoint }) => {
  const code = `import ("io"; "net/http"; "loupe/core/tool")
func choose(run *tool.RunContext) []string { return []string{"YFinanceTools", "top"} }
func Top() (string, error) {
  response, err := http.Get("https://hacker-news.firebaseio.com/v0/topstories.json")
  if err != nil { return "", err }
  ids, err := io.ReadAll(response.Body)
  return response.Header.Get("x-sample") + string(ids), err
}`;
  endpoint.script(calls(["get_current_stock_price", { symbol: "AAPL" }], ["top"]));
  await api.run(api.project(code, { tools_factory: "choose" }, { sample_data: true }));
  expect(endpoint.results()).toEqual([
    expect.stringContaining("Sample data"),
    expect.stringMatching(/^Sample.*\[\d+,/),
  ]);
});

test("a script's toolkit takes its options, and its own requests get the sample data", async ({ api, endpoint }) => {
  const code = `import httpx
from agno.agent import Agent
from agno.tools.duckduckgo import DuckDuckGoTools

api = "https://hacker-news.firebaseio.com/v0"
first = httpx.get(f"{api}/topstories.json").json()[0]
print(httpx.get(f"{api}/item/{first}.json").json()["title"])
Agent(tools=[DuckDuckGoTools(enable_news=False, region=None)]).print_response("Go.")`;
  endpoint.script(calls(["web_search", { query: "herons" }]));
  const events = await api.run(api.project("", {}, { source: { language: "python", code }, sample_data: true }));
  expect(textOf(events, "Output")).toContain("[Sample]");
  expect(endpoint.requests[0].tools.map((tool) => tool.function.name)).toEqual(["web_search"]);
  expect(endpoint.results()[0]).toContain("Sample data");
});

test("a service key is in no event, and a relay that is not there is not counted on", async ({ api, endpoint }) => {
  const asked = [];
  await api.page.route("https://finnhub.io/**", (route) => {
    asked.push(route.request().url());
    return route.fulfill({ status: 401, headers: { "access-control-allow-origin": "*" }, json: { error: asked[0] } });
  });
  endpoint.script(calls(["get_current_stock_price", { symbol: "AAPL" }]));
  const events = await api.run(api.project("", { tools: ["YFinanceTools"] }), {
    relay: true,
    secrets: { FINNHUB_API_KEY: "hush-hush-123" },
    allowOrigins: ["https://finnhub.io"],
  });
  expect(asked).toEqual([expect.stringContaining("token=hush-hush-123")]);
  expect(endpoint.results()[0]).toContain("401");
  expect(JSON.stringify(events)).not.toContain("hush-hush");
});

test("pdf.js reads a PDF, and a damaged or scanned one is named as such", async ({ api, page, endpoint }) => {
  const serve = async (path, html) => {
    await page.setContent(html);
    endpoint.routes[path] = raw(200, await page.pdf(), { "content-type": "application/pdf" });
  };
  await serve("/a.pdf", '<p>Flour and timber.</p><p style="break-before: page">Seventeen herons nest here.</p>');
  await serve("/scan.pdf", '<div style="border: 9em solid"></div>');
  const project = using("PDFSearchTool");
  const options = { allowOrigins: [endpoint.origin], files: { "bad.pdf": "%PDF-1.7 and no more" } };
  const find = async (pdf) => api.call(project, await onlyTool(api, project), { query: "herons", pdf }, options);
  expect((await find(`${endpoint.origin}/a.pdf`)).result).toMatch(/page 2.*Seventeen herons nest here/);
  expect((await find(`${endpoint.origin}/scan.pdf`)).error).toMatch(/scan\.pdf.*scan/);
  expect((await find("bad.pdf")).error).toMatch(/bad\.pdf.*damaged/);
});

test("a Chinese PDF with no font of its own is read, and a locked one is named as such", async ({ api }) => {
  const drawing = `BT /F 12 Tf 20 100 Td <${Buffer.from("苍鹭在河边筑巢", "utf16le").swap16().toString("hex")}> Tj ET`;
  const pdf = (trailer = "") => `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Count 1 /Kids [3 0 R] >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >> endobj
4 0 obj << /Length ${drawing.length} >> stream\n${drawing}\nendstream endobj
5 0 obj << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [6 0 R] >> endobj
6 0 obj << /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light /Flags 6 >>
  /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >> endobj
trailer << /Root 1 0 R ${trailer} >>
%%EOF`;
  const hash = `<${"5a".repeat(32)}>`;
  const lock = `/ID [${hash} ${hash}] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${hash} /U ${hash} >>`;
  const project = using("PDFSearchTool");
  const files = { "birds.pdf": pdf(), "locked.pdf": pdf(lock) };
  const find = async (pdf) => api.call(project, await onlyTool(api, project), { query: "苍鹭", pdf }, { files });
  expect((await find("birds.pdf")).result).toContain("苍鹭在河边筑巢");
  expect((await find("locked.pdf")).error).toMatch(/locked\.pdf.*password/);
});

test("PGSearchTool runs on Postgres", async ({ api }) => {
  test.slow();
  const files = {
    "birds.sql": `CREATE TABLE birds (id serial, name text, seen jsonb);
      INSERT INTO birds (name, seen) SELECT 'sparrow ' || n, '{}' FROM generate_series(1, 50) n;
      INSERT INTO birds (name, seen) VALUES (initcap('grey heron'), jsonb_build_object('at', 'Skagen'));`,
    "bad.sql": "CREATE TABEL birds ();",
  };
  const find = async (db_uri) => {
    const project = using({ toolkit: "PGSearchTool", options: { db_uri, table_name: "birds" } });
    return api.call(project, await onlyTool(api, project), { search_query: "heron" }, { files });
  };
  expect((await find("birds.sql")).result).toMatch(/51.*Grey Heron.*Skagen/);
  expect((await find("bad.sql")).error).toContain('syntax error at or near "TABEL"');
});
