/** A well-known endpoint. The client adds the headers that Azure and Anthropic need by their hosts. */
export interface Preset {
  name: string;
  baseURL: string;
  api?: "responses";
  /** What else it needs, shown when it is chosen. */
  hint?: string;
  /** Recognises its base URLs, where the host alone does not. */
  pattern?: RegExp;
  /** How to start it, for a server that the user runs. */
  start?: string;
  /** How to make it answer a page of the given origin. */
  allowOrigin?(origin: string): { fix: string; command?: string };
  /** How to get a model that it lacks. */
  getModel?(id: string): string;
  /** How to make it take tools. */
  enableTools?: string;
}

export const PRESETS: Preset[] = [
  {
    name: "OpenAI",
    baseURL: "https://api.openai.com/v1",
    api: "responses",
    hint: "Its newer models restrict tools on Chat Completions, so this uses the Responses API.",
  },
  {
    name: "Azure OpenAI",
    baseURL: "https://YOUR-RESOURCE.openai.azure.com/openai/v1",
    pattern: /\.azure\.com\b/,
    hint: "Put in your resource's name, or paste a deployment's whole URL. The model id is the deployment's name.",
  },
  {
    name: "Anthropic",
    baseURL: "https://api.anthropic.com/v1",
    hint: "Its OpenAI-compatible layer, which ignores strict.",
  },
  { name: "Gemini", baseURL: "https://generativelanguage.googleapis.com/v1beta/openai" },
  { name: "DeepSeek", baseURL: "https://api.deepseek.com/v1" },
  { name: "OpenRouter", baseURL: "https://openrouter.ai/api/v1" },
  { name: "Groq", baseURL: "https://api.groq.com/openai/v1" },
  { name: "Mistral", baseURL: "https://api.mistral.ai/v1" },
  {
    name: "Ollama",
    baseURL: "http://localhost:11434/v1",
    pattern: /:11434\b/,
    hint: "It answers pages on localhost. Any other must be in OLLAMA_ORIGINS.",
    start: "ollama serve",
    allowOrigin: (origin) => ({
      fix: "Quit Ollama, and start it again with this page's origin allowed:",
      command: `OLLAMA_ORIGINS=${origin} ollama serve`,
    }),
    getModel: (id) => `ollama pull ${id}`,
    enableTools: "Choose a model whose capabilities in “ollama show” include tools.",
  },
  {
    name: "LM Studio",
    baseURL: "http://localhost:1234/v1",
    pattern: /:1234\b/,
    hint: "Turn on “Enable CORS” in its server settings.",
    start: "lms server start --cors",
    allowOrigin: () => ({
      fix: "Turn on “Enable CORS” in LM Studio's server settings, or start the server with:",
      command: "lms server start --cors",
    }),
  },
  {
    name: "llama.cpp",
    baseURL: "http://localhost:8081/v1",
    pattern: /:808[01]\b/,
    hint: "Start it with --port 8081, since Loupe's own server takes 8080.",
    start: "llama-server -m model.gguf --jinja --port 8081",
    enableTools: "Start llama-server with --jinja, and a model whose chat template has tools.",
  },
  {
    name: "vLLM",
    baseURL: "http://localhost:8000/v1",
    pattern: /:8000\b/,
    hint: "For tools it needs --enable-auto-tool-choice and --tool-call-parser.",
    start: "vllm serve MODEL --enable-auto-tool-choice --tool-call-parser PARSER",
    allowOrigin: (origin) => ({
      fix: "Start vLLM with this page's origin allowed:",
      command: `--allowed-origins '["${origin}"]'`,
    }),
    enableTools: "Start vLLM with --enable-auto-tool-choice and the --tool-call-parser of your model.",
  },
];

export function presetOf(baseURL: string | undefined): Preset | undefined {
  return PRESETS.find(
    (preset) => preset.pattern?.test(baseURL ?? "") ?? baseURL?.includes(new URL(preset.baseURL).host),
  );
}
