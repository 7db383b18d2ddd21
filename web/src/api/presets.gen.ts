// Generated from the Go tables by: go test ./internal/service -run TypeScript -update
// biome-ignore-all format: generated

export interface Service {
  name: string;
  baseURL: string;
  api?: string;
  hint?: string;
  hosts?: string[];
  path?: string;
  keyHeader?: string;
  keyVariable?: string;
  allowOrigin?: string;
  allowOriginCommand?: string;
}

export const PRESETS: Service[] = [
  {"name":"OpenAI","baseURL":"https://api.openai.com/v1","api":"responses","hint":"Its newer models restrict tools on Chat Completions, so this uses the Responses API.","keyVariable":"OPENAI_API_KEY"},
  {"name":"Azure OpenAI","baseURL":"https://YOUR-RESOURCE.openai.azure.com/openai/v1","api":"responses","hint":"Put in your resource's name. The model id is the deployment's name. A URL with /deployments/ in it serves only Chat Completions.","hosts":[".openai.azure.com",".openai.azure.us",".openai.azure.cn",".cognitiveservices.azure.com",".services.ai.azure.com",".api.cognitive.microsoft.com"],"path":"/openai/deployments/","keyHeader":"api-key","keyVariable":"AZURE_OPENAI_API_KEY"},
  {"name":"Anthropic","baseURL":"https://api.anthropic.com/v1","api":"anthropic","hint":"This uses its own API. Its Chat Completions hides thinking and ignores strict.","keyVariable":"ANTHROPIC_API_KEY"},
  {"name":"Gemini","baseURL":"https://generativelanguage.googleapis.com/v1beta","api":"gemini","hint":"This uses its own API, which takes more of JSON Schema than its Chat Completions does.","keyVariable":"GEMINI_API_KEY"},
  {"name":"DeepSeek","baseURL":"https://api.deepseek.com/v1","keyVariable":"DEEPSEEK_API_KEY"},
  {"name":"OpenRouter","baseURL":"https://openrouter.ai/api/v1","keyVariable":"OPENROUTER_API_KEY"},
  {"name":"Groq","baseURL":"https://api.groq.com/openai/v1","keyVariable":"GROQ_API_KEY"},
  {"name":"Mistral","baseURL":"https://api.mistral.ai/v1","keyVariable":"MISTRAL_API_KEY"},
  {"name":"Ollama","baseURL":"http://localhost:11434/v1","hint":"It answers pages on localhost. Any other must be in OLLAMA_ORIGINS.","hosts":[":11434"],"allowOrigin":"Quit Ollama, and start it again with this page's origin allowed:","allowOriginCommand":"OLLAMA_ORIGINS={origin} ollama serve"},
  {"name":"LM Studio","baseURL":"http://localhost:1234/v1","hint":"Turn on “Enable CORS” in its server settings.","hosts":[":1234"],"allowOrigin":"Turn on “Enable CORS” in LM Studio's server settings, or start the server with:","allowOriginCommand":"lms server start --cors"},
  {"name":"llama.cpp","baseURL":"http://localhost:8081/v1","hint":"Start it with --port 8081, since Loupe's own server takes 8080.","hosts":[":8080",":8081"]},
  {"name":"vLLM","baseURL":"http://localhost:8000/v1","hint":"For tools it needs --enable-auto-tool-choice and --tool-call-parser.","hosts":[":8000"],"allowOrigin":"Start vLLM with this page's origin allowed:","allowOriginCommand":"--allowed-origins '[\"{origin}\"]'"},
];

export interface Kind {
  api: string;
  label: string;
  manual?: boolean;
  localID?: string;
  localURL?: string;
}

export const ENDPOINT_KINDS: Kind[] = [
  {"api":"chat","label":"Chat Completions"},
  {"api":"responses","label":"Responses"},
  {"api":"anthropic","label":"Anthropic Messages"},
  {"api":"gemini","label":"Gemini"},
];

export const OTHER_KINDS: Kind[] = [
  {"api":"local","label":"A real model in this page","localID":"granite-4.0-350m","localURL":"http://in-the-page.invalid:8080/v1"},
  {"api":"manual","label":"You are the model","manual":true},
  {"api":"","label":"Demo model (simulated)"},
];
