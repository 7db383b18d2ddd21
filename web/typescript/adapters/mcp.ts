// The servers of the MCP SDK, in both its versions. Each is reached through a transport in memory.
import type * as sdk from "@modelcontextprotocol/server";
import type { Definition } from "../protocol";
import { Failed } from "../runner/errors";
import { type Script, script } from "../runner/execution";
import type { Framework } from "../runner/frameworks";
import { load, type Module } from "../runner/host";
import type { Tool } from "../runner/tools";

interface Server {
  connect(transport: MemoryTransport): Promise<void>;
  /** The schemas as their author gave them. The low-level server has none. */
  _registeredTools?: Record<string, { inputSchema?: unknown }>;
}

const PROTOCOL_VERSION = "2025-06-18";
const METHOD_NOT_FOUND = -32601;

/** What makes the servers that a script serves through a function. */
const factories = new WeakMap<Script, (() => Server | Promise<Server>)[]>();
const serverClasses = new Set<abstract new () => Server>();

/** It stands for standard input and output, with Loupe as the client at the far end. */
class MemoryTransport implements sdk.Transport {
  onmessage?: sdk.Transport["onmessage"];
  onclose?: () => void;
  readonly #waiting = new Map<unknown, (answer: { result?: unknown; error?: { message: string } }) => void>();
  #lastID = 0;

  async start(): Promise<void> {}

  async close(): Promise<void> {
    this.onclose?.();
  }

  async send(message: sdk.JSONRPCMessage): Promise<void> {
    if (!("id" in message) || message.id === undefined) return;
    if (!("method" in message)) return this.#waiting.get(message.id)?.(message);
    const error = { code: METHOD_NOT_FOUND, message: `Loupe does not answer ${message.method}` };
    this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
  }

  async request<Result>(method: string, params: Record<string, unknown> = {}): Promise<Result> {
    const id = ++this.#lastID;
    const { result, error } = await new Promise<{ result?: unknown; error?: { message: string } }>((resolve) => {
      this.#waiting.set(id, resolve);
      this.onmessage?.({ jsonrpc: "2.0", id, method, params });
    });
    this.#waiting.delete(id);
    if (error) throw new Failed(error.message);
    return result as Result;
  }
}

function serveInMemory(factory: () => Server | Promise<Server>) {
  factories.set(script, [...(factories.get(script) ?? []), factory]);
  return { async close() {} };
}

export const mcp: Framework = {
  id: "mcp",
  package: "@modelcontextprotocol/server",

  async amend(specifier, module) {
    if (!/^@modelcontextprotocol\/(server|sdk\/server)\b/.test(specifier)) return;
    for (const kind of [module.McpServer, module.Server]) {
      if (typeof kind !== "function" || serverClasses.has(kind as never)) continue;
      serverClasses.add(kind as never);
      const connect: Server["connect"] = kind.prototype.connect;
      // The script's own transport would open a port, or take the runner's streams.
      kind.prototype.connect = async function (this: Server, transport: unknown) {
        if (transport instanceof MemoryTransport) return connect.call(this, transport);
        serveInMemory(() => this);
      };
    }
    const { createMcpHandler, serveStdio, StdioServerTransport } = module;
    const amended: Module = StdioServerTransport ? { StdioServerTransport: class {} } : {};
    if (serveStdio) amended.serveStdio = serveInMemory;
    if (typeof createMcpHandler === "function")
      amended.createMcpHandler = (factory: () => Server, options: unknown) => {
        serveInMemory(factory);
        return createMcpHandler(factory, options);
      };
    return amended;
  },

  async toolsAmong(values) {
    const isServer = (value: unknown): value is Server => [...serverClasses].some((kind) => value instanceof kind);
    const servers: Server[] = [];
    for (const factory of factories.get(script) ?? [])
      servers.push(await Reflect.apply(factory, undefined, [{ era: "legacy" }]));
    if (servers.length === 0) servers.push(...values.map(([, value]) => value).filter(isServer));
    if (servers.length > 0)
      script.report("hint", "Loupe's loop calls this server's tools in memory, so it opens no port.", 0);
    return (await Promise.all([...new Set(servers)].map(toolsOf))).flat();
  },

  async adopt({ name, description, schema }) {
    const { McpServer } = await load<typeof sdk>("@modelcontextprotocol/server");
    const server = new McpServer({ name: "compared", version: "1" });
    server.registerTool(name, { description, inputSchema: schema }, () => ({ content: [] }));
    return (await toolsOf(server as unknown as Server))[0]?.definition as Definition;
  },
};

async function toolsOf(server: Server): Promise<Tool[]> {
  const transport = new MemoryTransport();
  await server.connect(transport);
  const client = { protocolVersion: PROTOCOL_VERSION, capabilities: {}, clientInfo: { name: "loupe", version: "1" } };
  const { capabilities } = await transport.request<sdk.InitializeResult>("initialize", client);
  transport.onmessage?.({ jsonrpc: "2.0", method: "notifications/initialized" });
  const listed: sdk.Tool[] = [];
  for (let cursor: string | undefined = ""; capabilities.tools && cursor !== undefined; ) {
    const page: sdk.ListToolsResult = await transport.request("tools/list", cursor ? { cursor } : {});
    listed.push(...page.tools);
    cursor = page.nextCursor || undefined;
  }
  return listed.map(({ name, description, inputSchema }) => ({
    name,
    definition: { name, description, parameters: inputSchema },
    written: { description, schema: server._registeredTools?.[name]?.inputSchema },
    async call(given) {
      const result = await transport.request<sdk.CallToolResult>("tools/call", { name, arguments: given });
      const parts = result.content?.length ? result.content : [result.structuredContent ?? ""];
      const text = parts.map((part) => (part as { text?: string }).text ?? (part && JSON.stringify(part))).join("\n");
      return { text, failed: result.isError };
    },
  }));
}
