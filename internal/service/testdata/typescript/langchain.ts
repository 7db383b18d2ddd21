import { createAgent, tool } from "langchain";
import * as z from "zod";

const book = tool(
  ({ room, hours }, runtime) => {
    console.log("booking");
    return `${runtime.context.user} has room ${room} for ${hours}`;
  },
  {
    name: "book",
    description: "Book a room.",
    schema: z.object({ room: z.number().refine((n) => n !== 13, "is unlucky"), hours: z.number().default(1) }),
  },
);

const agent = createAgent({ model: "anthropic:claude-sonnet-4-5", systemPrompt: "You keep a diary.", tools: [book] });
const result = await agent.invoke({ messages: "Book room 4." }, { context: { user: "Ann" } });
console.log(result.messages[2]?.content, result.messages.at(-1).text);
