title: TypeScript frameworks
examples:
  - title: AI SDK
    about: generateText with a Zod tool, for up to five steps.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: typescript
        code: |
          import { openai } from "@ai-sdk/openai";
          import { generateText, stepCountIs, tool } from "ai";
          import { z } from "zod";

          const track_parcel = tool({
            description: "Find where a parcel is now.",
            inputSchema: z.object({ parcel_id: z.string().describe("The number on the label, such as P-17.") }),
            execute: async ({ parcel_id }) => `${parcel_id} is in Oslo`, // sample data
          });

          const { text } = await generateText({
            model: openai("gpt-4o"),
            tools: { track_parcel },
            stopWhen: stepCountIs(5),
            prompt: "Where is parcel P-17?",
          });
          console.log(text);

  - title: OpenAI Agents SDK
    about: An Agent with a Zod tool, started by run.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: typescript
        code: |
          import { Agent, run, tool } from "@openai/agents";
          import { z } from "zod";

          const trackParcel = tool({
            name: "track_parcel",
            description: "Find where a parcel is now.",
            parameters: z.object({ parcel_id: z.string().describe("The number on the label, such as P-17.") }),
            execute: async ({ parcel_id }) => `${parcel_id} is in Oslo`, // sample data
          });

          const agent = new Agent({ name: "Tracker", instructions: "Be brief.", tools: [trackParcel] });
          const result = await run(agent, "Where is parcel P-17?");
          console.log(result.finalOutput);

  - title: LangChain
    about: createAgent, with the schema that the real package makes.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: typescript
        code: |
          import { ChatOpenAI } from "@langchain/openai";
          import { createAgent, tool } from "langchain";
          import { z } from "zod";

          const trackParcel = tool(({ parcel_id }) => `${parcel_id} is in Oslo`, { // sample data
            name: "track_parcel",
            description: "Find where a parcel is now.",
            schema: z.object({ parcel_id: z.string().describe("The number on the label, such as P-17.") }),
          });

          const agent = createAgent({ model: new ChatOpenAI({ model: "gpt-4o" }), tools: [trackParcel] });
          const { messages } = await agent.invoke({ messages: [{ role: "user", content: "Where is parcel P-17?" }] });
          console.log(messages.at(-1)?.content);

  - title: MCP SDK
    about: A server whose tools are listed and called in memory.
    shows: P-17 is in Oslo
    project:
      version: 1
      prompt: Where is parcel P-17?
      source:
        language: typescript
        code: |
          import { McpServer } from "@modelcontextprotocol/server";
          import { z } from "zod";

          const server = new McpServer({ name: "parcels", version: "1.0.0" });

          server.registerTool(
            "track_parcel",
            {
              description: "Find where a parcel is now.",
              inputSchema: z.object({ parcel_id: z.string().describe("The number on the label, such as P-17.") }),
            },
            async ({ parcel_id }) => ({ content: [{ type: "text", text: `${parcel_id} is in Oslo` }] }), // sample data
          );

  - title: OpenAI client
    about: runTools, the client's own loop.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: typescript
        code: |
          import OpenAI from "openai";
          import { zodFunction } from "openai/helpers/zod";
          import { z } from "zod";

          const trackParcel = zodFunction({
            name: "track_parcel",
            description: "Find where a parcel is now.",
            parameters: z.object({ parcel_id: z.string().describe("The number on the label, such as P-17.") }),
            function: ({ parcel_id }) => `${parcel_id} is in Oslo`, // sample data
          });

          const runner = new OpenAI().chat.completions.runTools({
            model: "gpt-4o",
            messages: [{ role: "user", content: "Where is parcel P-17?" }],
            tools: [trackParcel],
          });
          console.log(await runner.finalContent());

  - title: Anthropic client
    about: toolRunner, the client's own loop.
    shows: P-17 is in Oslo
    project:
      version: 1
      source:
        language: typescript
        code: |
          import Anthropic from "@anthropic-ai/sdk";
          import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
          import { z } from "zod";

          const trackParcel = betaZodTool({
            name: "track_parcel",
            description: "Find where a parcel is now.",
            inputSchema: z.object({ parcel_id: z.string().describe("The number on the label, such as P-17.") }),
            run: ({ parcel_id }) => `${parcel_id} is in Oslo`, // sample data
          });

          const reply = await new Anthropic().beta.messages.toolRunner({
            model: "claude-sonnet-4-5",
            max_tokens: 500,
            messages: [{ role: "user", content: "Where is parcel P-17?" }],
            tools: [trackParcel],
          });
          console.log(reply.content);
