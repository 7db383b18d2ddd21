// The readers of links and files, and the search for keys. They need no browser.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { keysIn, keysInText } from "../src/document/keys";
import { admit } from "../src/page/share/admit";
import { readFile } from "../src/page/share/file";
import { readLink, writeLink } from "../src/page/share/link";

const sample = (name) => readFileSync(new URL(`testdata/${name}`, import.meta.url), "utf8");
const [file, link] = [sample("shared-v1.json"), sample("link-v1.txt").trim()];
const project = JSON.parse(file);
const outcome = (reading) => reading.catch((error) => error.message);

function seeded(seed) {
  return (below) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

test("a version 1 link and file open whole, also as mail and Windows leave them", async () => {
  for (const form of [link, `${link}).`, link.replace(/.{70}/g, "$&%0D%0A")])
    expect(await readLink(form)).toEqual(project);
  for (const form of [file, `\ufeff${file.replaceAll("\n", "\r\n")}`])
    expect(await readFile(new Blob([form]))).toEqual(project);
  expect(admit(project).recording).toEqual(project.recording);
  const log = JSON.parse(readFileSync(new URL("../../core/agent/testdata/log-v1.json", import.meta.url), "utf8"));
  expect(admit({ version: 1, recording: log })).toEqual({ project: { version: 1 }, recording: log });
});

test("a link gives back what was written, or says that it is cut or damaged", async () => {
  const random = seeded(7);
  const garbage = (length, range) => String.fromCharCode(...Array.from({ length }, () => random(range)));
  for (let round = 0; round < 150; round++) {
    const value = { version: 1, prompt: garbage(random(3000), round % 2 ? 128 : 65536) };
    const written = await writeLink(JSON.stringify(value));
    expect(await readLink(written)).toEqual(value);
    expect(await outcome(readLink(written.slice(0, 3 + random(written.length - 3))))).toMatch(/^it is cut short/);

    const at = 3 + random(written.length - 3);
    const changed = await outcome(readLink(written.slice(0, at) + garbage(1 + random(4), 128) + written.slice(at + 1)));
    if (typeof changed === "string") expect(changed).toMatch(/^it (is cut short|is damaged|has version)/);
    else expect(changed).toEqual(value);
    expect(await outcome(readLink(`#p=${garbage(random(40), 128)}`))).toMatch(/^it (is cut short|is damaged)/);
  }
});

test("what is too large, too new or no project is refused by name", async () => {
  const data = deflateSync(Buffer.alloc(17 << 20, " ")).toString("base64url");
  // The end is spoiled, so a reader that went on past the limit would call the link damaged.
  expect(await outcome(readLink(`#p=1.${data.length}.${data.slice(0, -8)}AAAAAAAA`))).toContain("limit of 16 MB");
  expect(await outcome(readLink("#p=2.anything"))).toContain("version 2, which is newer");
  for (const [content, message] of [
    [Buffer.alloc(17 << 20), "limit of 16 MB"],
    ["", "empty"],
    [file.slice(0, 200), "not JSON, or is cut short"],
    [Buffer.from(`\ufeff${file}`, "utf16le"), "UTF-8"],
  ]) {
    expect(await outcome(readFile(new Blob([content])))).toContain(message);
  }
  for (const [value, message] of [
    [[], '"version": 1'],
    [{ version: 2 }, "version 2, which is newer"],
    [{ version: 1, source: { code: 5 } }, "source.code must be text"],
    [{ version: 1, agent: { members: [null] } }, "agent.members[0] must be an object"],
    [{ version: 1, lesson: { progress: { start: { MODEL: {} } } } }, "start.MODEL must be spelled model"],
    [{ version: 1, agent: { instructions: 5 } }, "agent.instructions must be text or a list"],
    [{ version: 1, agent: { tools: ["a", { toolkit: null }] } }, "agent.tools[1].toolkit is missing"],
    [{ version: 1, agent: { tool_options: { "a/é": { strict: 1 } } } }, "options.a/é.strict must be true or false"],
    [{ version: 1, mcp_servers: [{ name: "a" }] }, "mcp_servers[0].url is missing"],
    [{ version: 1, Model: {} }, "Model must be spelled model"],
    [{ version: 1, model: { baſe_url: "" } }, "must be spelled base_url"],
  ]) {
    expect(() => admit(value)).toThrow(message);
  }
});

test("unknown and misspelt keys, nulls and a faulty lesson do not keep a project from opening", () => {
  const agent = { tool_optoins: {}, tool_options: { a: { confirm: true } }, tools: null, max_turns: -1 };
  const given = { version: 1, Extra: 1, model: null, prompt: undefined, agent, lesson: { exercises: [{ tsak: "" }] } };
  expect(admit(given).project).toEqual(given);
});

test("a spoiled recording never keeps its project from opening", () => {
  const random = seeded(11);
  const { recording, ...rest } = project;
  let leftOut = 0;
  for (let round = 0; round < 300; round++) {
    const events = structuredClone(recording);
    const event = events[random(events.length)];
    event[Object.keys(event)[random(Object.keys(event).length)]] = [null, 1e9, "x", {}, [null]][random(5)];
    const admitted = admit({ ...rest, recording: events });
    expect(admitted.project).toEqual(rest);
    expect(Boolean(admitted.warning)).toBe(!admitted.recording);
    if (admitted.warning) leftOut++;
  }
  expect(leftOut).toBeGreaterThan(100);
});

test("a key is found wherever it is, and ordinary text is not one", () => {
  const key = `sk-${"a1".repeat(12)}`;
  const said = (...pieces) => pieces.map((text) => ({ type: "ReasoningContent", text }));
  const code = (text) => ({ source: { code: `\n${text}` } });
  for (const [part, place] of [
    [code(`k = "${key}"`), "line 2 of the source"],
    [code(`apiKey := "${"b2".repeat(12)}"`), "line 2 of the source"],
    [code("// open sesame"), "line 2 of the source"],
    [{ model: { base_url: "https://me:secret@models.example/v1" } }, "the project's model.base_url"],
    [{ model: { base_url: "https://models.example/v1?key=abcdef123456" } }, "the project's model.base_url"],
    [{ agent: { extra_body: { api_key: "c3".repeat(12) } } }, "the project's agent.extra_body.api_key"],
    [{ recording: said("open se", "same") }, "the recorded run"],
    [{ recording: [{ type: "RunStarted", media: [{ kind: "file", data: btoa(`K=${key}`) }] }] }, "the recorded run"],
    [code('api_key = os.getenv("OPENAI_API_KEY") or "your-api-key-goes-right-here" # none'), undefined],
    [code('db = "postgresql://user:password@localhost:5432/db" # a task-with-a-rather-long-name'), undefined],
    [{}, undefined],
  ]) {
    expect(keysIn({ ...project, ...part }, ["open sesame"])[0]?.place).toBe(place);
  }
});

test("the page finds the keys that the engine finds", () => {
  const texts = JSON.parse(readFileSync(new URL("../../internal/secret/testdata/texts.json", import.meta.url), "utf8"));
  for (const [text, key] of Object.entries(texts)) expect(keysInText(text).join(" "), text).toBe(key);
});
