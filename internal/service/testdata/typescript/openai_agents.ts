import { Agent, run, tool } from "@openai/agents";
import { z } from "zod";

const book = tool({
  name: "book",
  description: "Book a room.",
  parameters: z.object({ room: z.number().refine((n) => n !== 13, "is unlucky"), hours: z.number() }),
  async execute({ room, hours }, call) {
    console.log("booking");
    return `${call.context.user} has room ${room} for ${hours}`;
  },
});

const agent = new Agent({ name: "Clerk", instructions: "You keep a diary.", tools: [book] });

async function main() {
  const result = await run(agent, "Book room 4.", { context: { user: "Ann" } });
  console.log(result.newItems.find((item) => item.type === "tool_call_output_item")?.output, result.finalOutput);
}

main();
