import { violations } from "./support/axe";
import { additions, openAdder } from "./support/long-runs";
import { expect, firstDownloadBytes, test } from "./support/playground";
import { CORS, calls, chunk, hangsAfter, raw } from "./support/servers";

test("a first visit runs the loop with no key and no other host", async ({ app, site }) => {
  const elsewhere = [];
  app.page
    .context()
    .on(
      "request",
      (request) => /^http/.test(request.url()) && !request.url().startsWith(site.url) && elsewhere.push(request.url()),
    );
  await app.button("Run").click();
  await expect(app.trace.getByRole("article").getByRole("listitem").first()).toHaveText("order_id: ORD-123");
  await expect(app.trace).toContainText(/Turn 1simulated.*lookup_order.*shipped.*Completed in .*\(simulated\)/s);

  await app.trace.getByText("Request").nth(1).click();
  await expect(app.trace).toContainText('"role": "tool"');
  await app.trace.getByText("Response").first().click();
  await expect(app.trace).toContainText("data: [DONE]");
  expect(elsewhere).toEqual([]);

  expect(await violations(app.page)).toEqual([]);
  for (const theme of ["dark", "light"]) {
    await app.button(`Switch to the ${theme} theme`).click();
    await expect(app.page.locator("html")).toHaveCSS("color-scheme", theme);
  }
});

test("a long run shows its end, and the rest when asked", async ({ app, endpoint }) => {
  await openAdder(app, endpoint.model, 50);
  endpoint.script(...additions(44));
  await app.ask("Add.");
  await expect(app.trace).toContainText("Completed in");
  await expect(app.trace.locator(".turn")).toHaveCount(9);
  await app.button("Show 36 earlier steps").click();
  await expect(app.trace.locator(".turn")).toHaveCount(45);
});

test("the first schema takes at most 2.2 MB gzip", async ({ page, site }) => {
  expect(await firstDownloadBytes(page, site)).toBeLessThan(2.2e6);
});

test("the schema follows the source, outlasts an error, and is saved", async ({ app }) => {
  await app.write("// CountSheep counts.\nfunc CountSheep(flockSize int) int { return flockSize }\n");
  await expect(app.schema).toContainText("flock_size");
  await app.page.keyboard.insertText("func Broken( {");
  await expect(app.source.getByRole("listitem")).toContainText("error line 3");
  await expect(app.schema).toContainText(/as it was before the error.*flock_size/s);

  await app.write('func CountSheep(flockSize int) int {\n\treturn "many"\n}\n');
  await expect(app.source.getByRole("listitem")).toContainText(/line 2 cannot use "many"/);
  await app.button("Run").click();
  await expect(app.trace).toContainText(/The run failed: .*line 2/);
  await app.page.reload();
  await expect(app.source).toContainText('return "many"');
});

test("a tool is called by hand from a form", async ({ app }) => {
  await app.write(`import "fmt"

type Size string
const (Small Size = "small"; Large Size = "large")

func Order(id int64, size Size, toppings []string, note *string) string {
	fmt.Println("baking")
	return fmt.Sprintln(id, size, toppings, note == nil)
}`);
  await expect(app.schema).toContainText("toppings");
  await app.button("Call").click();
  await app.field("id").fill("9007199254740993");
  await app.field("toppings").fill("ham");
  await app.button("Call order").click();
  await expect(app.schema).toContainText('This must be JSON, such as ["a", "b"].');
  await app.field("toppings").fill('["ham"]');
  await app.button("Call order").click();
  await expect(app.schema).toContainText(/invalid arguments: .*size/);
  await app.field("size").selectOption("large");
  await app.button("Call order").click();
  await expect(app.schema.getByRole("status")).toContainText(/baking\s*9007199254740993 large \[ham\] true/);
});

test("arguments and text show as they stream, Stop keeps them, and a follow-up goes on", async ({ app, endpoint }) => {
  const partialCall = {
    tool_calls: [{ index: 0, id: "a", function: { name: "lookup_order", arguments: '{"order_id":"OR' } }],
  };
  endpoint.script(
    hangsAfter(
      chunk({ reasoning_content: "Thinking." }),
      chunk({ content: "So **far**\n\nso good" }),
      chunk(partialCall),
    ),
  );
  await app.use(endpoint.model);
  await app.ask("First");
  await expect(app.trace.locator("strong")).toHaveText("far");
  await expect(app.trace).toContainText(/Thinking\..*so good.*lookup_order\{"order_id":"OR/s);
  await app.button("Stop").click();
  await expect(app.trace).toContainText(/so good.*Stopped\./s);

  await app.ask("Second");
  await expect(app.trace).toContainText("20 → 5 tokens");
  expect(endpoint.requests[1].messages.map(({ content }) => content)).toEqual([
    "First",
    "So **far**\n\nso good",
    "Second",
  ]);
});

test("a refused key and a cut stream name their cause, and the run can be tried again", async ({ app, endpoint }) => {
  const cut = (response) =>
    response.writeHead(200, CORS).write(chunk({ content: "Half an" }), () => response.destroy());
  endpoint.script(
    raw(401, '{"error":{"message":"Wrong key sk-planted-key"}}'),
    calls(["lookup_order", { order_id: "A" }]),
    cut,
  );
  await app.use(endpoint.model, "sk-planted-key");
  await app.ask("Where?");
  await expect(app.trace).toContainText(/401.*Wrong key/);
  await app.button("Try again").click();
  await expect(app.trace).toContainText(/shipped.*The run failed: the stream/s);
  await app.button("Try again").click();
  await expect(app.trace).toContainText("Done.");
  await expect(app.trace.getByRole("heading", { name: "lookup_order" })).toHaveCount(1);

  expect(endpoint.requests[0].headers.authorization).toBe("Bearer sk-planted-key");
  expect((await app.stored()) + (await app.trace.innerText())).not.toContain("planted");
});

test("settings on the page reach the request", async ({ app, endpoint }) => {
  endpoint.script();
  await app.use(endpoint.model);
  await app.button("Agent").click();
  await app.field("Instructions").fill("Be brief.");
  await app.field("Temperature").fill("warm");
  await expect(app.page.getByText("Not applied: it must be a number")).toBeVisible();
  await app.field("Temperature").fill("0.25");
  await app.field("Output limit (tokens)").fill("99");
  await app.field("Tool choice").selectOption("required");
  await app.field("Extra body fields").fill('{"seed": 7}');
  await app.page.getByLabel(/^debug_mode/).check();
  await app.field("More tools").fill("CalculatorTools");
  await app.field("Offer divide").uncheck();
  await app.page
    .locator(".composer input[type=file]")
    .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from("png") });
  await expect(app.button("Remove a.png")).toBeVisible();
  await app.ask("Look");

  await expect(app.trace).toContainText(/image: a\.png.*request 1 to test-model.*Done\./s);
  const [request] = endpoint.requests;
  expect(request).toMatchObject({ temperature: 0.25, max_tokens: 99, tool_choice: "required", seed: 7 });
  expect(request.messages).toMatchObject([
    { content: "Be brief." },
    { content: [{ text: "Look" }, { type: "image_url" }] },
  ]);
  const offered = request.tools.map((tool) => tool.function.name);
  expect([offered.includes("multiply"), offered.includes("divide")]).toEqual([true, false]);
});

test("the page asks once before a tool reaches an origin", async ({ app, endpoint }) => {
  endpoint.script();
  endpoint.routes["/data"] = raw(200, "");
  await app.write(
    `import "net/http"\n\nfunc Ping() (int, error) {\n\tr, err := http.Get("${endpoint.origin}/data")\n\tif err != nil { return 0, err }\n\treturn r.StatusCode, nil\n}`,
  );
  await app.ask("Ping, then ping");
  await expect(app.trace).toContainText(`A tool wants to reach ${endpoint.origin}`);
  expect(endpoint.otherRequests).toEqual([]);
  await app.button("Allow").click();
  await expect(app.trace).toContainText("Completed");
  expect(endpoint.otherRequests).toHaveLength(2);
});

test("a team made on the page nests its member's run", async ({ app }) => {
  await app.button("Team").click();
  await app.button("Add a member").click();
  await app.field("Name").fill("Clerk");
  await app.field("Tools").fill("lookup_order");
  await expect(app.schema).toContainText(/delegate_task_to_member.*member: Clerk/s);
  await app.button("Run").click();
  await expect(app.trace.locator(".call .run")).toContainText(/Clerk.*lookup_order.*shipped/s);
});

test("on a phone the panes are tabs, and nothing is wider than the screen", async ({ app }) => {
  await app.page.setViewportSize({ width: 390, height: 780 });
  await expect(app.schema).toBeHidden();
  await app.button("Schema").click();
  await expect(app.schema).toContainText("order_id");
  await app.button("Run").click();
  await expect(app.trace.getByText(/Completed/)).toBeVisible();
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("a download that fails is named, and can be tried again", async ({ page, site }) => {
  await page.route(/engine-.*xzbin/, (route) => route.abort());
  await page.goto(site.url);
  await expect(page.getByText(/engine-.* could not be downloaded/)).toBeVisible();
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("region", { name: "Schema" })).toContainText("order_id");
});

test("a pasted script brings its prompt and model, asks for input, and leaves the Go source as it was", async ({
  app,
}) => {
  await app.button("Python").click();
  await app.write(`from agno.agent import Agent
from agno.models.openai import OpenAIChat

def greet(name: str) -> str:
    """Greet someone."""
    return f"Hello, {name}"

model = OpenAIChat(id="tiny", base_url="https://models.example/v1")
Agent(model=model, tools=[greet]).print_response("Greet the World")
print("You said", input("Anything else? "))
`);
  await expect(app.field("Prompt")).toHaveAttribute("placeholder", "Greet the World");
  await app.button("Run").click();
  await expect(app.trace).toContainText(/Greet the World.*Hello, World/s);
  await app.page.getByLabel("Anything else?").fill("no");
  await app.button("Submit").click();
  await expect(app.trace).toContainText(/You said no.*Completed/s);

  await app.page.getByRole("button", { name: /^Model/ }).click();
  await app.field("Endpoint").selectOption("From the script: tiny");
  await expect(app.field("Base URL")).toHaveValue("https://models.example/v1");
  await app.button("Done").click();
  await app.button("Go").click();
  await expect(app.schema).toContainText("lookup_order");
});
