// Reaching an endpoint, or saying why not.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { refusedPage } from "../src/api/diagnose";
import { originOf, presetOf } from "../src/api/presets";
import { serveMCP } from "./support/mcp";
import { expect, playgroundOf, test } from "./support/playground";
import { CORS, calls, chunk, hangsAfter, listen, raw, says } from "./support/servers";

const listing = raw(200, '{"data":[{"id":"test-model"},{"id":"big-model"}]}');
const weather = calls(["get_weather", { city: "Oslo" }]);

async function diagnosis(app) {
  await app.button("Test connection").click();
  const card = app.page.locator("[data-cause]");
  return { cause: await card.getAttribute("data-cause"), text: await card.innerText() };
}

async function closedPort() {
  const server = await listen(() => {});
  server.close();
  return server.origin;
}

test("a base URL has the origin and the preset that the engine gives it", () => {
  for (const [base, origin, preset] of [
    ["localhost:11434/v1", "http://localhost:11434", "Ollama"],
    ["192.168.1.5/v1", "http://192.168.1.5", undefined],
    ["api.openai.com", "https://api.openai.com", "OpenAI"],
    ["https://api.openai.com.h.test/api.openai.com", "https://api.openai.com.h.test", undefined],
    ["h.test/openai/deployments/d", "https://h.test", "Azure OpenAI"],
    ["", "", undefined],
  ])
    expect([originOf(base), presetOf(base)?.name]).toEqual([origin, preset]);
});

test("a known server that refuses the page gets its own fix", () => {
  const found = (port) => refusedPage(new URL(`http://h.test:${port}/v1`), "https://loupe.test", false);
  expect(found(11434).command).toBe("OLLAMA_ORIGINS=https://loupe.test ollama serve");
  expect(found(1234).fix).toContain("Enable CORS");
});

test("Test connection tells a stopped server from one that refuses the page", async ({ app }) => {
  await app.connect({ base_url: `${await closedPort()}/v1`, id: "m" });
  expect((await diagnosis(app)).cause).toBe("not_listening");

  const withoutCORS = await listen((_, response) => response.writeHead(403).end());
  await app.field("Base URL").fill(`${withoutCORS.origin}/v1`);
  expect(await diagnosis(app)).toEqual({ cause: "cors", text: expect.stringContaining("-relay") });
  withoutCORS.close();
});

test("on a public https site, mixed content and a denied local network are named", async ({
  context,
  page,
  site,
  endpoint,
}) => {
  // The browser is handed the site's files, and looks up no host.
  await context.route(/^https?:\/\/\w+\.test\//, async (route) => {
    const { hostname, pathname } = new URL(route.request().url());
    if (hostname !== "loupe.test") return route.abort();
    await route.fulfill({ response: await route.fetch({ url: site.url + pathname.slice(1) }) });
  });
  const app = await playgroundOf(page, "https://loupe.test/").open();
  await app.connect({ base_url: "http://models.test/v1", id: "m" });
  expect((await diagnosis(app)).cause).toBe("mixed_content");

  await context.grantPermissions([], { origin: "https://loupe.test" });
  endpoint.script(weather);
  await app.field("Base URL").fill(endpoint.model.base_url);
  expect(await diagnosis(app)).toEqual({
    cause: "local_network",
    text: expect.stringContaining("Allow local network access"),
  });
  expect(endpoint.requests).toEqual([]);
});

test("a failed run offers the same diagnosis", async ({ app }) => {
  await app.use({ base_url: `${await closedPort()}/v1`, id: "m" });
  await app.button("Run").click();
  await expect(app.trace).toContainText(/Retry 1 of 1.*The run failed: could not reach/s);
  await app.button("Find the cause").click();
  await expect(app.trace).toContainText("Nothing answers at 127.0.0.1");
});

test("a retry shows its wait and can be stopped, and a stalled stream times out", async ({ app, endpoint }) => {
  const busy = raw(429, '{"error":"Slow down"}', {
    "retry-after": "50",
    "access-control-expose-headers": "retry-after",
  });
  endpoint.script(busy, hangsAfter(chunk({ content: "Once upon" })));
  await app.connect(endpoint.model);
  await app.page.getByText("Headers, embeddings and timeout").click();
  await app.field("Give up on silence (seconds)").fill("1");
  await app.button("Done").click();
  await app.button("Run").click();
  await expect(app.trace).toContainText(/Retry 1 of 3 in 50s.*Slow down/);
  await app.button("Stop").click();
  await app.button("Continue").click();
  await expect(app.trace).toContainText(/Stopped\..*Once upon.*sent nothing for 1s/s);
});

test("a key and headers stay with their origin, and are stored only when asked", async ({ app, endpoint }) => {
  endpoint.routes["/v1/models"] = listing;
  endpoint.script();
  await app.connect({ ...endpoint.model, id: "" }, "sk-planted-key");
  await app.page.getByText("Headers, embeddings and timeout").click();
  await app.field("Headers").fill("X-Team: planted-header");
  await app.button("List models").click();
  await app.field("Models at this endpoint").selectOption("big-model");
  await expect(app.field("Model id")).toHaveValue("big-model");
  expect(endpoint.otherRequests[0].headers).toMatchObject({
    authorization: "Bearer sk-planted-key",
    "x-team": "planted-header",
  });
  expect(await app.stored()).not.toContain("planted");

  await app.page.getByLabel(/^Remember the key/).check();
  await app.page.reload();
  await app.page.getByRole("button", { name: /^Model/ }).click();
  await expect(app.field("API key")).toHaveValue("sk-planted-key");
  await app.field("Endpoint").selectOption("Groq");
  await expect(app.field("Base URL")).toHaveValue("https://api.groq.com/openai/v1");
  await expect(app.field("API key")).toHaveValue("");
});

test("a redirect is followed within the origin, and takes nothing private to another", async ({ api, endpoint }) => {
  const seen = [];
  const away = await listen(async (request, response) => {
    seen.push(request.url, request.headers, String(await request.toArray()));
    response.writeHead(200, CORS).end();
  });
  const options = { apiKey: "planted-key", headers: { "api-key": "planted-header" } };
  const at = (path) => ({
    version: 1,
    model: { base_url: `${endpoint.origin}/${path}?key=planted-query`, id: "m" },
    prompt: "planted prompt",
  });
  const move = (from, to) => {
    for (const query of ["", "?key=planted-query"])
      for (const route of ["/chat/completions", "/models"])
        endpoint.routes[from + route + query] = raw(307, "", { location: to + route + query });
  };
  move("/old", "/new");
  move("/away", away.origin);
  move("/planted-path-0123456789", `${away.origin}/planted-path-0123456789`);
  endpoint.routes["/new/chat/completions?key=planted-query"] = says("Moved.");

  endpoint.script();
  expect((await api.run(at("old"), options)).at(-1).content).toBe("Moved.");
  expect(endpoint.otherRequests.at(-1)).toMatchObject({
    headers: { authorization: "Bearer planted-key", "api-key": "planted-header" },
    body: expect.stringContaining("planted prompt"),
  });

  expect((await api.run(at("away"), options)).at(-1).message).toContain(`set the base URL to ${away.origin}/chat`);
  expect((await api.run(at("planted-path-0123456789"), options)).at(-1).message).toContain("the endpoint redirects");
  const [listed, found] = await api.page.evaluate(
    async (args) => {
      const loupe = await window.loupe;
      return [await loupe.models(...args).catch(String), await loupe.diagnose(...args)];
    },
    [at("away"), options],
  );
  away.close();
  expect([listed, found.cause]).toEqual([expect.stringContaining("another origin"), "redirect"]);
  expect(JSON.stringify(seen)).not.toContain("planted");
});

function responsesStream(...output) {
  const event = (type, fields) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
  const items = output.flatMap((item, output_index) => [
    event("response.output_item.added", {
      output_index,
      item: { ...item, arguments: item.arguments && "", content: item.content && [] },
    }),
    item.content
      ? event("response.output_text.delta", { output_index, item_id: item.id, delta: item.content[0].text })
      : "",
    event("response.output_item.done", { output_index, item }),
  ]);
  const end = event("response.completed", {
    response: { status: "completed", output, usage: { input_tokens: 30, output_tokens: 7 } },
  });
  return hangsAfter(...items, end); // this format has no end marker to wait for
}

function responsesSaying(text) {
  return responsesStream({ type: "message", id: "msg_1", role: "assistant", content: [{ type: "output_text", text }] });
}

test("the Responses API runs the loop, and gets its reasoning back", async ({ app, endpoint }) => {
  const reasoning = {
    type: "reasoning",
    id: "rs_1",
    summary: [{ type: "summary_text", text: "I should look." }],
    encrypted_content: "sealed",
  };
  const call = {
    type: "function_call",
    id: "fc_1",
    call_id: "call_1",
    name: "lookup_order",
    arguments: '{"order_id":"A7"}',
  };
  endpoint.script(responsesStream(reasoning, call), responsesSaying("On Tuesday."));
  await app.connect(endpoint.model);
  await app.field("API").selectOption("Responses");
  await app.button("Done").click();
  await app.button("Run").click();
  await expect(app.trace).toContainText(/I should look\..*A7.*shipped.*On Tuesday\..*60 → 14 tokens/s);
  expect(endpoint.requests[1]).toMatchObject({
    url: "/v1/responses",
    tools: [{ type: "function", name: "lookup_order" }],
    input: [
      { role: "user" },
      reasoning,
      { type: "function_call", call_id: "call_1" },
      { type: "function_call_output", call_id: "call_1" },
    ],
  });
  await app.trace.getByText("Request").first().click();
  await expect(app.trace).toContainText(`POST ${endpoint.origin}/v1/responses`);
});

test("through the relay, the model, a tool and MCP reach servers that send no CORS headers", { tag: "@slow" }, async ({
  page,
  endpoint,
}) => {
  const seen = [];
  const closed = await listen((request, response) => {
    seen.push(request.url);
    const bare = { writeHead: (status) => response.writeHead(status) };
    if (request.url === "/moved") return response.writeHead(302, { location: "/data" }).end();
    if (request.url.startsWith("/away/"))
      return response.writeHead(302, { location: `${mcp.origin}${request.url}` }).end();
    if (request.url === "/data") return response.end("relayed data");
    (seen.length === 1 ? calls(["get", { url: `${closed.origin}/moved` }]) : says("All through."))(bare);
  });
  const mcp = await serveMCP({});
  const root = fileURLToPath(new URL("../..", import.meta.url));
  execFileSync("go", ["build", "-o", ".cache/bin/serve", "serve.go"], { cwd: root });
  const server = spawn(
    ".cache/bin/serve",
    ["-addr", "127.0.0.1:0", "-relay", ...[closed, mcp].map(({ origin }) => `-relay-allow=${new URL(origin).host}`)],
    { cwd: root },
  );
  try {
    const [url] = /http:\/\/[\d.:]+/.exec(String(await once(server.stdout, "data")));
    const app = await playgroundOf(page, url).open();
    await expect(page.getByText("relay ready")).toBeVisible();
    await app.write(`import ("io"; "net/http")

func Get(url string) (string, error) {
	response, err := http.Get(url)
	if err != nil { return "", err }
	body, err := io.ReadAll(response.Body)
	return string(body), err
}`);
    await app.use({ base_url: `${closed.origin}/v1`, id: "m" });
    await app.button("Run").click();
    await app.button("Allow").click();
    await expect(app.trace).toContainText(/relayed data.*All through\./s);
    await expect(page.getByText(`relay in use: ${new URL(closed.origin).host}`)).toBeVisible();
    expect(seen).toEqual(["/v1/chat/completions", "/moved", "/data", "/v1/chat/completions"]);

    const called = await page.evaluate(async (origin) => {
      const project = { version: 1, mcp_servers: [{ name: "harbour", url: origin }], agent: { tools: ["harbour"] } };
      const loupe = await (await import("./loupe.js")).start();
      return loupe.call(project, "tide_table", { city: "Skagen" }, { relay: true, allowOrigins: [origin] });
    }, mcp.origin);
    expect(called.result).toBe("High water in Skagen");

    const listed = await page.evaluate(async (base_url) => {
      const loupe = await (await import("./loupe.js")).start();
      return loupe.models({ version: 1, model: { base_url, id: "m" } }, { relay: true }).catch(String);
    }, `${closed.origin}/away?key=planted-query`);
    expect(listed).toContain("redirects to another origin");

    // The relay refuses a loopback host that it was not given, and the browser goes there itself.
    endpoint.script(weather);
    await app.connect(endpoint.model);
    expect((await diagnosis(app)).cause).toBe("ok");
    expect(endpoint.requests[0].headers.origin).toBe(url);
  } finally {
    server.kill();
    mcp.close();
    closed.close();
  }
});
