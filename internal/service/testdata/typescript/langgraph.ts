import { ChatAnthropic } from "@langchain/anthropic";
import { tool } from "@langchain/core/tools";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { z } from "zod/v3";

const book = tool(
  async ({ room, hours }) => {
    console.log("booking");
    return `Ann has room ${room} for ${hours}`;
  },
  { name: "book", description: "Book a room.", schema: z.object({ room: z.number(), hours: z.number() }) },
);

const agent = createReactAgent({ llm: new ChatAnthropic({ model: "claude-sonnet-4-5" }), prompt: "You keep a diary.", tools: [book] });
const result = await agent.invoke({ messages: [{ role: "user", content: "Book room 4." }] });
console.log(result.messages[2]?.content, result.messages.at(-1).text);
