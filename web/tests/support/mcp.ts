import { CORS, listen } from "./servers";

const SESSION = { "mcp-session-id": "session-1" };

/** An MCP server with one tool, which answers in plain JSON and only within its session. */
export async function serveMCP(cors = { ...CORS, "access-control-expose-headers": "*" }) {
  const seen = [];
  const inputSchema = { type: "object", properties: { city: { type: "string" } }, required: ["city"] };
  const server = await listen(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(204, cors).end();
    const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    seen.push(`${method} ${request.headers.authorization}`);
    if (method !== "initialize" && request.headers["mcp-session-id"] !== SESSION["mcp-session-id"]) {
      return response.writeHead(400, cors).end("no session");
    }
    const results = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "t" } },
      "tools/list": { tools: [{ name: "tide_table", description: "Get the tide table of a city.", inputSchema }] },
      "tools/call": { content: [{ type: "text", text: `High water in ${params?.arguments?.city}` }] },
    };
    if (id === undefined) return response.writeHead(202, cors).end();
    const answer = results[method]
      ? { result: results[method] }
      : { error: { code: -32601, message: "no such method" } };
    response.writeHead(200, { ...cors, ...SESSION, "content-type": "application/json" });
    response.end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
  return { ...server, seen };
}
