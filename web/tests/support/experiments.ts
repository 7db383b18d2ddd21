import { CORS, calls, listen, raw } from "./servers";

export const TWENTY = ["order", "invoice", "ticket", "user"].flatMap((noun) =>
  ["find", "open", "close", "copy", "count"].map((verb) => `${verb}_${noun}`),
);

const goName = (tool) => tool.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase());
export const goSource = (tools) => ({
  language: "go",
  code: tools
    .map((tool) => `// ${goName(tool)} does its job.\nfunc ${goName(tool)}(id int) { panic("ran") }\n`)
    .join("\n"),
});

/** Imports the tools in TWENTY, as an OpenAI tools array. */
export async function importTwentyTools(app) {
  const parameters = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
  const tools = TWENTY.map((name) => ({
    type: "function",
    function: { name, description: "Does its job.", parameters },
  }));
  await app.button("Import").click();
  await app.field("Tool definitions").fill(JSON.stringify(tools));
  await app.button("Add 20 tools").click();
  await app.page.getByText("20 tools offered").waitFor();
}

/** Replaces the project, and shows its experiment. */
export async function openExperiment(app, project) {
  await app.button("Playground").click();
  if (!(await app.field("The project file").isVisible())) await app.button("Project JSON").click();
  await app.field("The project file").fill(JSON.stringify({ version: 1, ...project }));
  await app.button("Experiments").click();
}

/** A model whose reply is a function of the request. The usual one calls the tool that the prompt starts with. */
export async function serveChooser(reply = ({ prompt }) => calls([prompt.split(" ")[0], { id: 1 }])) {
  const chooser = { reply, requests: [], underWay: 0, mostAtOnce: 0 };
  const server = await listen(async (request, response) => {
    if (request.method === "OPTIONS") return raw(204, "", { ...CORS, "access-control-max-age": 600 })(response);
    chooser.mostAtOnce = Math.max(chooser.mostAtOnce, ++chooser.underWay);
    response.on("close", () => chooser.underWay--);
    const body = Buffer.concat(await request.toArray()).toString();
    const { messages, tools = [] } = JSON.parse(body);
    const asked = {
      body,
      key: request.headers.authorization,
      system: messages.length > 1 ? messages[0].content : "",
      prompt: messages.at(-1).content,
      tools: tools.map((tool) => tool.function.name),
    };
    chooser.requests.push(asked);
    chooser.reply(asked)(response);
  });
  return Object.assign(chooser, server, { model: { base_url: `${server.origin}/v1`, id: "test-model" } });
}
