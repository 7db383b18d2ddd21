// The model in the page, with the real llama.cpp and a tiny model.
import { readFileSync } from "node:fs";
import { partsOf } from "../src/api/local/prompt";
import { sharesOf } from "../src/api/local/shares";
import { MANIFEST, PIECE_SIZE, PUBLISHED } from "../src/api/local/sources";
import { LOCAL, likelihoodsOf, siteWith } from "./support/local-model";
import { expect, playgroundOf, test } from "./support/playground";
import { builtFile, CORS, serveSite } from "./support/servers";
import { TINY_ANSWER, TINY_CONTEXT, tinyModel } from "./support/tiny-model";

const TOOLS = (cancelling = "stops an order") => `package tools

// LookupOrder finds an order.
func LookupOrder(orderID string) string { return orderID + " has shipped" }

// CancelOrder ${cancelling}.
func CancelOrder(orderID string) string { return "cancelled" }
`;

test("on plain http: consent, a download that is stopped and resumed, a run, and what the model saw", async ({
  page,
}) => {
  const site = await serveSite(siteWith(tinyModel(), 100_000));
  // A name that is not localhost makes the page insecure, as one at a LAN address is.
  const url = site.url.replace("127.0.0.1", "classroom.test");
  let holdsBack = true;
  await page.context().route("http://classroom.test:*/**", async (route) => {
    const own = route.request().url().replace("classroom.test", "127.0.0.1");
    if (!(holdsBack && own.endsWith("-1.bin"))) await route.fulfill({ response: await route.fetch({ url: own }) });
  });
  const app = await playgroundOf(page, url).open();
  const fetched = (pattern) => site.served.filter((path) => pattern.test(path));
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  expect(fetched(/llama|model\//)).toEqual([]);

  await app.write(TOOLS());
  await app.button("Use a real model").click();
  const banner = page.getByRole("region", { name: "Weights" });
  await expect(banner).toContainText("needs a download of 253 KB from this site");
  await app.button("Run").click();
  await expect(app.trace).toContainText("the weights of granite-4.0-350m are not in this browser");
  expect(fetched(/llama.*wasm|\.bin$/)).toEqual([]);

  const second = page.context().waitForEvent("request", (request) => request.url().endsWith("-1.bin"));
  await app.button("Download 253 KB").click();
  await second;
  await app.button("Stop the download").click();
  holdsBack = false;
  await page.reload();
  await app.button("Resume the download").click();
  await expect(banner).toBeHidden();
  expect(fetched(/\.bin$/)).toHaveLength(3);

  await app.button("New session").click();
  await page.getByRole("button", { name: /^Model/ }).click();
  await expect(page.getByText("It runs on 1 thread.")).toBeVisible(); // so it has read ahead
  await app.button("Done").click();
  await app.button("Run").click();
  await expect(app.trace).toContainText(new RegExp(`ORD-123 has shipped.*${TINY_ANSWER}.*Completed in`, "s"));

  await app.trace.getByText("What the model sees").first().click();
  const transcript = app.trace.locator(".transcript");
  await expect(transcript).toContainText(/The model had already read the first \d{3}.*<\|role\|>assistant<\|turn\|>/s);
  await expect(transcript).toContainText('<tool_call>\n{"name": "lookup_order", "arguments": {"order_id": "ORD-123"}}');
  // This model has one token for a tool's name, and one for each other byte.
  const schema = transcript.locator("mark").first();
  const tokens = (await schema.textContent()).replace("lookup_order", "x").length;
  await expect(schema).toHaveAttribute("data-label", `lookup_order: ${tokens} tokens`);

  // From the weights, P(call) = σ(0.5 × √32) = 0.944 and P(lookup_order | call) = σ(0.2 × √32) = 0.756.
  await expect.poll(() => likelihoodsOf(app, "lookup_order")).toEqual([71]);
  expect(await likelihoodsOf(app, "no tool")).toEqual([6]);
  await app.write(TOOLS("is for those who regret an order"));
  await expect.poll(() => likelihoodsOf(app, "cancel_order")).toEqual([23, 79]);

  await page.getByRole("button", { name: /^Model/ }).click();
  await app.button("Delete granite-4.0-350m").click();
  await expect(banner).toContainText("needs a download");
  site.close();
});

test("through loupe.js: files from disk, bad input, an experiment and the publisher's copy", async ({ page, site }) => {
  const ranges = [];
  await page.context().route(/^https:/, (route) => {
    const { range } = route.request().headers();
    const file = { type: "file", path: PUBLISHED.file };
    if (!range) return route.fulfill({ headers: CORS, json: [file] });
    ranges.push([new URL(route.request().url()).pathname, range]);
    const isFirst = range.startsWith("bytes=0-");
    return route.fulfill({ headers: CORS, status: isFirst ? 206 : 503, body: Buffer.alloc(isFirst ? PIECE_SIZE : 0) });
  });
  await page.context().route("**/model/*", (route) => route.fulfill({ status: 404 }));
  await page.goto(`${site.url}blank.html`);
  const seen = await page.evaluate(
    async ([base64, code, model]) => {
      const loupe = await (await import("./loupe.js")).start();
      const [local, failureOf] = [loupe.localModel, (promise) => promise.catch(({ message }) => message)];
      const weights = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const project = { version: 1, source: { language: "go", code }, model: { ...model, id: "tiny" }, prompt: "Go." };
      const run = (changes, options) => Array.fromAsync(loupe.run({ ...project, ...changes }, options));
      const picture = { kind: "image", mime_type: "image/png", data: "AA==" };
      const variants = [{ name: "Misleading", tool_options: { cancel_order: { description: "No regret." } } }];
      const experiment = { repeats: 1, cases: [{ prompt: "Go.", tool: "lookup_order" }], variants };
      return {
        text: await failureOf(local.add(new File(["hello"], "notes.gguf"))),
        cut: await failureOf(local.add(new File([weights.slice(0, 100_000)], "cut.gguf"))),
        id: await local.add(new File([weights], "tiny.gguf")),
        long: (await run({ prompt: "x".repeat(3000) })).at(-1).message,
        picture: (await run({}, { media: [picture] })).at(-1).message,
        events: await run(),
        report: await loupe.experiment({ project: { ...project, experiment } }),
        downloadInfo: await local.downloadInfo(),
        downloads: [await failureOf(local.download()), await failureOf(local.download())],
        stored: await local.stored(),
      };
    },
    [tinyModel().toString("base64"), TOOLS(), LOCAL],
  );
  expect(seen.text).toBe("notes.gguf is not a GGUF file");
  expect(seen.cut).toMatch(/^llama.cpp cannot load these weights \(.*corrupted or incomplete/);
  expect(seen.long).toMatch(new RegExp(`^the request has 3\\d{3} tokens, .* has room for ${TINY_CONTEXT}`));
  expect(seen.picture).toContain("reads only text");
  expect(seen.events.at(-1)).toMatchObject({ type: "RunCompleted", content: TINY_ANSWER });
  const [first, second] = seen.events.filter(({ type }) => type === "ModelRequestCompleted");
  expect(second.usage.cached).toBeGreaterThanOrEqual(first.usage.input);
  expect(seen.report.variants.map(({ accuracy }) => accuracy)).toEqual([1, 0]);

  expect(seen.downloadInfo).toEqual({ id: LOCAL.id, size: PUBLISHED.size, from: "publisher" });
  expect(seen.downloads[1]).toContain("the download stopped (the server answered 503)");
  const path = `/${PUBLISHED.repo}/resolve/${PUBLISHED.revision}/${PUBLISHED.file}`;
  expect(ranges).toEqual(
    [0, 1, 1].map((piece) => [path, `bytes=${piece * PIECE_SIZE}-${(piece + 1) * PIECE_SIZE - 1}`]),
  );
  expect(seen.stored).toMatchObject([
    { id: LOCAL.id, received: PIECE_SIZE, ready: false },
    { id: "tiny", ready: true },
  ]);
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });
  test("the model has threads on a host that sends no special headers, and outlives its process", async ({ page }) => {
    const site = await serveSite(siteWith(tinyModel(), PIECE_SIZE));
    await playgroundOf(page, site.url).open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const project = { version: 1, source: { language: "go", code: TOOLS() }, model: LOCAL };
    const seen = await page.evaluate(async (project) => {
      const { localModel } = await (await import("./loupe.js")).start();
      await localModel.download();
      await localModel.limit({ threads: 2 });
      const hardware = await localModel.prepare(project);
      const request = JSON.stringify({ messages: [{ role: "user", content: "Go." }] });
      document.querySelector("iframe[src*=llama]").remove();
      let crash = [];
      while (Array.isArray(crash)) crash = await localModel.stored().catch(({ message }) => message);
      return { hardware, crash, after: await localModel.likelihoods(request) };
    }, project);
    expect(seen).toEqual({
      hardware: { threads: 2, gpu: false },
      crash: expect.stringContaining("the model crashed"),
      after: { tools: [], none: 1 },
    });
    site.close();
  });
});

test("a download that version 1 began goes on, unless there is no room or a byte is wrong", async ({ page }) => {
  const { files, stores } = JSON.parse(readFileSync(new URL("testdata/weights-v1.json", import.meta.url), "utf8"));
  const served = { ...files };
  const site = await serveSite((path) => served[path] ?? builtFile(path));
  await page.goto(`${site.url}blank.html`);
  const begin = () =>
    page.evaluate(async ({ weights, pieces }) => {
      const opening = indexedDB.open("loupe-weights", 1);
      opening.onupgradeneeded = () => {
        opening.result.createObjectStore("weights", { keyPath: "id" });
        opening.result.createObjectStore("pieces");
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const transaction = opening.result.transaction(["weights", "pieces"], "readwrite");
      for (const entry of weights) transaction.objectStore("weights").put(entry);
      for (const [key, text] of pieces) transaction.objectStore("pieces").put(new Blob([text]), key);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    }, stores);
  const download = () =>
    page.evaluate(async () => {
      const { localModel } = await (await import("./loupe.js")).start();
      return [await localModel.download().catch(({ message }) => message), await localModel.stored()];
    });
  const last = Object.keys(files).at(-1);

  await begin();
  served[last] = files[last].toUpperCase();
  expect(await download()).toEqual([expect.stringContaining("does not have the right hash"), []]);
  served[MANIFEST] = JSON.stringify({ ...JSON.parse(files[MANIFEST]), size: 2 ** 50 });
  expect(await download()).toEqual([expect.stringMatching(/^the weights need \d+ MB, and .* left$/), []]);
  await begin();
  Object.assign(served, files);
  expect(await download()).toEqual([undefined, [{ id: LOCAL.id, size: 12, received: 12, ready: true }]]);
  site.close();
});

test("a tool's share sums all the ways to spell it, among the tokens that lead to a name", async () => {
  const next = {
    "": { get: 0.4, g: 0.1, put: 0.25, unknown: 0.25 },
    g: { et: 1 },
    get: { '"': 0.1, _all: 0.3, ting: 0.6 },
  };
  const tokensAfter = async (text) => Object.entries(next[text]).map(([token, p]) => ({ token, logprob: Math.log(p) }));
  const shares = await sharesOf(["get", "get_all", "put", "rare"], "", tokensAfter);
  expect([...shares.values()]).toEqual([1 / 6, 1 / 2, 1 / 3, 0].map((share) => expect.closeTo(share)));
});

test("schemas are found on one line or many, and not in calls or in a prompt that repeats them", () => {
  const tool = (name) => ({ name, description: 'Has "}" and {"name": 1}', parameters: { type: "object" } });
  const [a, b] = [JSON.stringify({ type: "function", function: tool("a") }), JSON.stringify(tool("b"), null, 2)];
  const [before, after] = ['Write {"name": <name>} or {"name": "a", "arguments": {}}\n', `\nuser: ${a}`];
  expect(partsOf(`${before}${a}, ${b}${after}`, ["a", "b", "c"])).toEqual([
    { text: before },
    { text: a, tool: "a" },
    { text: ", " },
    { text: b, tool: "b" },
    { text: after },
  ]);
});
