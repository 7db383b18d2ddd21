// A static host for dist/ and a scripted model endpoint, both on loopback.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";

export const CORS = { "access-control-allow-origin": "*", "access-control-allow-headers": "*, authorization" };

export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

export const builtFile = (path) => readFileSync(new URL(`../../../dist/${path}`, import.meta.url));

/** Serves dist/, or what read gives, as the plainest host would: under a sub-path, with no special headers. */
export async function serveSite(read = builtFile) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const served = [];
  const server = await listen((request, response) => {
    const path = new URL(request.url, "http://site").pathname.replace(/^\/sub\/path\//, "") || "index.html";
    response.setHeader("content-type", types[extname(path)] ?? "application/octet-stream");
    if (path === "blank.html") return response.end("<!doctype html><title>blank</title>");
    try {
      const body = read(path);
      served.push(path);
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  return { ...server, url: `${server.origin}/sub/path/`, served };
}

export const chunk = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ id: "c", object: "chat.completion.chunk", choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

const USAGE = 'data: {"choices":[],"usage":{"prompt_tokens":20,"completion_tokens":5}}\n\n';
let lastCall = 0;

/** A reply is a function that writes the response. */
export const raw =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, { ...CORS, ...headers }).end(body);

export const says = (...pieces) =>
  raw(
    200,
    `${pieces
      .flat()
      .map((content) => chunk({ content }))
      .join("")}${chunk({}, "stop")}${USAGE}data: [DONE]\n\n`,
  );

/** Each call is [name, arguments]; arguments given as a string are sent as they are. */
export function calls(...list) {
  const chunks = list.map(([name, args = {}], index) => {
    const call = { name, arguments: typeof args === "string" ? args : JSON.stringify(args) };
    return chunk({ tool_calls: [{ index, id: `call_${++lastCall}`, type: "function", function: call }] });
  });
  return raw(200, `${chunks.join("")}${chunk({}, "tool_calls")}${USAGE}data: [DONE]\n\n`);
}

/** Sends the chunks and then nothing more, without ending. */
export const hangsAfter =
  (...chunks) =>
  (response) =>
    response.writeHead(200, CORS).write(chunks.join(""));

export async function serveEndpoint() {
  const endpoint = {
    /** Replies in order, after which the model says "Done.". */
    replies: [],
    /** Replies for other paths than /v1/chat/completions and /v1/responses. */
    routes: {},
    requests: [],
    otherRequests: [],
    script(...replies) {
      Object.assign(endpoint, { replies, requests: [], otherRequests: [] });
    },
    /** The tool results in the latest request. */
    results: () =>
      endpoint.requests
        .at(-1)
        .messages.filter((m) => m.role === "tool")
        .map((m) => m.content),
  };
  const server = await listen(async (request, response) => {
    if (request.method === "OPTIONS") return response.writeHead(204, { ...CORS, "access-control-max-age": 600 }).end();
    const body = Buffer.concat(await request.toArray()).toString();
    const { url, method, headers } = request;
    if (url === "/v1/chat/completions" || url === "/v1/responses") {
      endpoint.requests.push({ ...JSON.parse(body), url, body, headers });
      return (endpoint.replies[endpoint.requests.length - 1] ?? says("Done."))(response);
    }
    endpoint.otherRequests.push({ url, method, body, headers });
    (endpoint.routes[url] ?? raw(404, "no such route"))(response, body);
  });
  return Object.assign(endpoint, server, { model: { base_url: `${server.origin}/v1`, id: "test-model" } });
}
