// The same tool loop three ways, bundled into the page of a benchmark. Each returns the answer.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { streamText, tool } from "ai";
import { z } from "zod";

async function loupe(project) {
  let last = {};
  for await (const event of (await window.loupe).run(project)) last = event;
  return last.content;
}

async function aiSDK({ model, prompt }) {
  const add = tool({ inputSchema: z.object({ a: z.number(), b: z.number() }), execute: ({ a, b }) => a + b });
  const endpoint = createOpenAICompatible({ name: "bench", baseURL: model.base_url });
  const { textStream } = streamText({ model: endpoint(model.id), prompt, tools: { add }, stopWhen: () => false });
  const pieces = [];
  for await (const piece of textStream) pieces.push(piece);
  return pieces.join("");
}

/** It checks nothing and streams nothing, so it is the floor. */
async function bare({ model, prompt }) {
  for (const messages = [{ role: "user", content: prompt }]; ; ) {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ messages }),
    };
    const lines = (await (await fetch(`${model.base_url}/chat/completions`, request)).text()).split("\n");
    const deltas = lines
      .filter((line) => line.startsWith("data: {"))
      .map((line) => JSON.parse(line.slice(6)).choices[0]?.delta);
    const call = deltas[0].tool_calls?.[0];
    if (!call) return deltas.map((delta) => delta?.content ?? "").join("");
    const { a, b } = JSON.parse(call.function.arguments);
    messages.push(
      { role: "assistant", tool_calls: [call] },
      { role: "tool", tool_call_id: call.id, content: `${a + b}` },
    );
  }
}

window.contenders = { loupe, aiSDK, bare };
