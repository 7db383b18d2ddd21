import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod/v4";

serveStdio(() => {
  const server = new McpServer({ name: "diary", version: "1" });
  const inputSchema = z.object({ room: z.number().refine((n) => n !== 13, "is unlucky"), hours: z.number().default(1) });
  server.registerTool("book", { description: "Book a room.", inputSchema }, async ({ room, hours }) => {
    console.log("booking");
    return { content: [{ type: "text", text: `Ann has room ${room} for ${hours}` }] };
  });
  return server;
});
