// The packages that a source can import with no install of its own. Their versions are those of package.json.

/**
 * Each family lists the modules that load together. The site has one bundle for each,
 * and the command line installs a family when the user's project lacks its package.
 */
export const FAMILIES: Record<string, string[]> = {
  zod: modules("zod", "v3 v4 v4/core v4/mini mini"),
  ai: ["ai", "@ai-sdk/openai"],
  "ai-anthropic": ["@ai-sdk/anthropic"],
  "ai-compatible": ["@ai-sdk/openai-compatible"],
  openai: modules("openai", "helpers/zod"),
  anthropic: modules("@anthropic-ai/sdk", "helpers/zod helpers/beta/zod"),
  "openai-agents": ["@openai/agents"],
  mcp: modules("@modelcontextprotocol/server", "stdio"),
  "mcp-v1": modules("@modelcontextprotocol/sdk", "server/mcp.js server/index.js server/stdio.js types.js").slice(1),
  langchain: [
    ...modules("langchain", "tools chat_models/universal"),
    ...modules("@langchain/core", "tools messages messages/tool prompts runnables output_parsers documents").slice(1),
    ...modules("@langchain/core", "singletons utils/function_calling").slice(1),
    ...modules("@langchain/langgraph", "prebuilt zod"),
    "@langchain/openai",
    "@langchain/anthropic",
  ],
};

function modules(name: string, paths: string): string[] {
  return [name, ...paths.split(" ").map((path) => `${name}/${path}`)];
}

export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

/** The family that has the module's package. */
export function familyOf(specifier: string): string | undefined {
  const isSibling = (module: string) => packageOf(module) === packageOf(specifier);
  return Object.keys(FAMILIES).find((family) => FAMILIES[family]?.some(isSibling));
}
