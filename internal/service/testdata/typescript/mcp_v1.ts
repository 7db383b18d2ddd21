import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "diary", version: "1" });
server.registerTool("book", { description: "Book a room.", inputSchema: { room: z.number(), hours: z.number() } }, ({ room, hours }) => {
  console.log("booking");
  return { content: [{ type: "text", text: `Ann has room ${room} for ${hours}` }] };
});
await server.connect(new StdioServerTransport());
