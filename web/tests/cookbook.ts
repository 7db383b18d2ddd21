// Measures how much of Agno's cookbook runs unchanged. docs/your-code.md gives the command and the method.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, textOf } from "./support/python";
import { calls, says } from "./support/servers";

const COOKBOOK = process.env.AGNO_COOKBOOK;
const LIBRARIES = ["agno", "pydantic", "rich", "typing_extensions", "dotenv"];
const SERVICES = /agno\.(os|db\.postgres|vectordb|tools\.mcp)\b/;
const MAX_PAUSES = 20;

function isEligible(code, standardLibrary) {
  const defined = [...code.matchAll(/^\s*(?:async def|def|class) (\w+)/gm)].map(([, name]) => name);
  const offered = [...code.matchAll(/\btools=(\[[^\]]*\]|\w+)/g)].flatMap(([, list]) => list.match(/\w+/g) ?? []);
  const imported = [...code.matchAll(/^\s*(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)/gm)];
  return (
    offered.some((name) => defined.includes(name)) &&
    !SERVICES.test(code) &&
    imported.every(([, from, plain]) => [...LIBRARIES, ...standardLibrary].includes(from ?? plain))
  );
}

function sample(schema) {
  const { type, properties = {}, required = [] } = schema;
  if (schema.enum) return schema.enum[0];
  if (schema.anyOf) return sample(schema.anyOf[0]);
  if (type === "object") return Object.fromEntries(required.map((name) => [name, sample(properties[name])]));
  if (type === "array") return [sample(schema.items)];
  return { integer: schema.minimum ?? 1, number: 1, boolean: true }[type] ?? "sample";
}

/** A model that calls every tool once for each prompt, and then answers. */
const callingEverything = (endpoint) => (response) => {
  const { tools, messages, tool_choice } = endpoint.requests.at(-1);
  if (!tools || tool_choice === "none" || messages.at(-1).role === "tool") return says("Done.")(response);
  calls(...tools.map(({ function: { name, parameters } }) => [name, sample(parameters)]))(response);
};

function decisionOn({ kind, parameters, arguments: given }) {
  if (kind === "user_input") return { input: { ...sample(parameters), ...given } };
  return kind === "confirmation" ? { approve: true } : { result: "y" };
}

test("the share of Agno's cookbook that runs unchanged", async ({ api, endpoint, script }) => {
  expect(COOKBOOK, "AGNO_COOKBOOK names the cookbook's folder").toBeTruthy();
  const standardLibrary = execFileSync("python3", ["-c", "import sys; print(*sys.stdlib_module_names)"]);
  const examples = readdirSync(COOKBOOK, { recursive: true })
    .filter((path) => path.endsWith(".py") && new RegExp(process.env.ONLY ?? "").test(path))
    .sort()
    .map((path) => [path, readFileSync(join(COOKBOOK, path), "utf8")])
    .filter(([, code]) => isEligible(code, String(standardLibrary).split(/\s/)));
  let [completed, whole] = [0, 0];
  for (const [path, code] of examples) {
    endpoint.script(...Array(500).fill(callingEverything(endpoint)));
    const project = script(code);
    const events = await api.run(project);
    for (let i = 0; i < MAX_PAUSES && events.at(-1).type === "RunPaused"; i++) {
      const decisions = events.at(-1).pending.map((pending) => [pending.call_id, decisionOn(pending)]);
      events.push(...(await api.resume(project, events, Object.fromEntries(decisions))));
    }
    const { type, message = "" } = events.at(-1);
    const skipped = textOf(events, "Notice").match(/(?<=support the option )\w+|(?<=Skipped a tool: ")\w+/g) ?? [];
    if (type === "RunCompleted") completed++;
    if (type === "RunCompleted" && skipped.length === 0) whole++;
    const failures = new Set(events.filter((event) => event.error).map((event) => event.error.slice(0, 110)));
    console.log([type, path, message.slice(0, 140), [...new Set(skipped)], [...failures].join(" | ")].join("\t"));
  }
  console.log(
    `${completed} of ${examples.length} examples ran to their end, ${whole} with no option or toolkit skipped`,
  );
});
