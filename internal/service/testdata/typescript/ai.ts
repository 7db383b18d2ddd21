import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";

const book = tool({
  description: "Book a room.",
  inputSchema: z.object({ room: z.number().refine((n) => n !== 13, "is unlucky"), hours: z.number().default(1) }),
  execute: async ({ room, hours }) => {
    console.log("booking");
    return `Ann has room ${room} for ${hours}`;
  },
});

const settings = { model: "acme/large", instructions: "You keep a diary.", tools: { book }, stopWhen: stepCountIs(5) };
const result = await generateText({ ...settings, prompt: "Book room 4." });
console.log(result.steps[0].toolResults[0]?.output, result.text);
