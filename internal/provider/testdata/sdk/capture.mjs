// Holds one conversation through each provider's own SDK, with a mock on loopback, and writes what was
// exchanged to anthropic.json and gemini.json. sdk_test.go holds the same conversation through Loupe.
//
//   npm install --prefix /tmp/sdks @anthropic-ai/sdk @google/genai
//   node capture.mjs /tmp/sdks
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";

const installed = resolve(process.argv[2], "node_modules");
const require = createRequire(`${installed}/`);

const system = "You tell the tide.";
const prompt = "High water at Leith and at Atlantis?";
const tool = { name: "tide", description: "Tell the tide." };
const parameters = { type: "object", properties: { port: { type: "string" } }, required: ["port"] };
const answer = {
  type: "object",
  properties: { hour: { type: "integer", description: "Of the day.", maximum: 23 }, ports: { type: "array", items: { type: "string" } } },
  required: ["hour"],
};
const [image, pdf] = [btoa("PNG"), btoa("%PDF")];
const [result, failure] = ["At six.", "Error: no such port"];

const sse = (...events) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`).join("");

async function capture(file, sdk, responses, converse) {
  const exchanges = [];
  const server = createServer(async (request, reply) => {
    const [body, response] = [await text(request), responses[exchanges.length]];
    exchanges.push({ path: request.url, request: body ? JSON.parse(body) : undefined, response });
    reply.writeHead(200, { "content-type": response.startsWith("{") ? "application/json" : "text/event-stream" }).end(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const models = [];
  for await (const model of await converse(`http://127.0.0.1:${server.address().port}`)) models.push(model.id ?? model.name);
  server.close();
  const { version } = JSON.parse(readFileSync(`${installed}/${sdk}/package.json`, "utf8"));
  writeFileSync(new URL(file, import.meta.url), `${JSON.stringify({ sdk: `${sdk} ${version}`, models, exchanges }, null, 1)}\n`);
}

const message = (stop_reason, ...blocks) =>
  sse(
    { type: "message_start", message: { id: "msg", role: "assistant", content: [], usage: { input_tokens: 10, cache_read_input_tokens: 20, output_tokens: 1 } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 7 } },
    { type: "message_stop" },
  );
const thinks = (signature, ...pieces) => [
  { type: "thinking", thinking: "", signature: "" },
  ...pieces.map((thinking) => ({ type: "thinking_delta", thinking })),
  { type: "signature_delta", signature },
];
const says = (...pieces) => [{ type: "text", text: "" }, ...pieces.map((piece) => ({ type: "text_delta", text: piece }))];
const uses = (id, port) => [
  { type: "tool_use", id, name: tool.name, input: {} },
  ...['{"port": ', `"${port}"}`].map((partial_json) => ({ type: "input_json_delta", partial_json })),
];

await capture(
  "anthropic.json",
  "@anthropic-ai/sdk",
  [
    message(
      "tool_use",
      thinks("c2lnMQ==", "Two ", "ports, ", "two calls."),
      [{ type: "redacted_thinking", data: "c2VhbGVk" }],
      says("One ", "moment."),
      uses("toolu_1", "Leith"),
      thinks("c2lnMg==", "And the other."),
      uses("toolu_2", "Atlantis"),
    ),
    message("end_turn", says('{"hour":', "6}")),
    JSON.stringify({ data: [{ id: "a" }, { id: "b" }], has_more: true, last_id: "b" }),
    JSON.stringify({ data: [{ id: "c" }], has_more: false, last_id: "c" }),
  ],
  async (baseURL) => {
    const { Anthropic } = require("@anthropic-ai/sdk");
    const { transformJSONSchema } = require("@anthropic-ai/sdk/lib/transform-json-schema");
    const client = new Anthropic({ baseURL, apiKey: "test-key" });
    const content = [
      { type: "image", source: { type: "base64", media_type: "image/png", data: image } },
      { type: "document", source: { type: "base64", media_type: "application/pdf", data: pdf }, title: "tides.pdf" },
      { type: "text", text: prompt },
    ];
    const messages = [{ role: "user", content }];
    const ask = (more) =>
      client.messages
        .stream({ model: "m", max_tokens: 900, system, messages, tools: [{ ...tool, input_schema: parameters }], stop_sequences: ["END"], ...more })
        .finalMessage();
    const reply = await ask({ tool_choice: { type: "tool", name: tool.name } });
    const results = [
      { type: "tool_result", tool_use_id: "toolu_1", content: result },
      { type: "tool_result", tool_use_id: "toolu_2", content: failure, is_error: true },
    ];
    messages.push({ role: "assistant", content: reply.content }, { role: "user", content: results });
    await ask({ tool_choice: { type: "none" }, output_config: { format: { type: "json_schema", schema: transformJSONSchema(answer) } } });
    return client.models.list();
  },
);

const usageMetadata = { promptTokenCount: 30, cachedContentTokenCount: 20, candidatesTokenCount: 4, thoughtsTokenCount: 3, totalTokenCount: 37 };
const chunk = (...parts) => ({ candidates: [{ content: { role: "model", parts } }] });
const last = (...parts) => ({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata });
const call = (id, port) => ({ functionCall: { id, name: tool.name, args: { port } } });

await capture(
  "gemini.json",
  "@google/genai",
  [
    sse(
      ...["Two ", "ports, ", "two calls."].map((piece) => chunk({ text: piece, thought: true })),
      chunk({ text: "One moment." }),
      chunk({ ...call("c1", "Leith"), thoughtSignature: "c2lnMQ==" }),
      last(call("c2", "Atlantis")),
    ),
    sse(chunk({ text: '{"hour":' }), last({ text: "6}" })),
    JSON.stringify({ models: [{ name: "models/a" }, { name: "models/b" }], nextPageToken: "p+2=" }),
    JSON.stringify({ models: [{ name: "models/c" }] }),
  ],
  async (baseUrl) => {
    const { GoogleGenAI } = require("@google/genai");
    const client = new GoogleGenAI({ apiKey: "test-key", httpOptions: { baseUrl } });
    const parts = [{ inlineData: { mimeType: "image/png", data: image } }, { inlineData: { mimeType: "application/pdf", data: pdf } }, { text: prompt }];
    const contents = [{ role: "user", parts }];
    async function ask(functionCallingConfig, more) {
      const config = {
        systemInstruction: { parts: [{ text: system }] },
        tools: [{ functionDeclarations: [{ ...tool, parametersJsonSchema: parameters }] }],
        toolConfig: { functionCallingConfig },
        maxOutputTokens: 900,
        stopSequences: ["END"],
        thinkingConfig: { includeThoughts: true },
        ...more,
      };
      const said = [];
      for await (const { candidates } of await client.models.generateContentStream({ model: "m", contents, config }))
        said.push(...candidates[0].content.parts);
      return said.filter((part) => !part.thought);
    }
    const reply = await ask({ mode: "ANY", allowedFunctionNames: [tool.name] });
    const results = [
      { functionResponse: { id: "c1", name: tool.name, response: { output: result } } },
      { functionResponse: { id: "c2", name: tool.name, response: { error: failure } } },
    ];
    contents.push({ role: "model", parts: reply }, { role: "user", parts: results });
    await ask({ mode: "NONE" }, { responseMimeType: "application/json", responseJsonSchema: answer });
    return client.models.list();
  },
);
