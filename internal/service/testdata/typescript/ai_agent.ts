import { openai } from "@ai-sdk/openai";
import { ToolLoopAgent, tool } from "ai";
import { z } from "zod";

const book = tool({
  description: "Book a room.",
  inputSchema: z.object({ room: z.number().refine((n) => n !== 13, "is unlucky"), hours: z.number().default(1) }),
  execute: async ({ room, hours }) => {
    console.log("booking");
    return `Ann has room ${room} for ${hours}`;
  },
});

const agent = new ToolLoopAgent({ model: openai("gpt-4o"), instructions: "You keep a diary.", tools: { book } });
const result = await agent.stream({ prompt: "Book room 4." });
let text = "";
for await (const piece of result.textStream) text += piece;
console.log((await result.steps)[0].toolResults[0]?.output, text);
