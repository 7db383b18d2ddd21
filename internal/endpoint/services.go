package endpoint

import "regexp"

// Service is all that is known of one service. The page gets the fields that have a JSON name.
type Service struct {
	Name    string `json:"name"`
	BaseURL string `json:"baseURL"`
	// API is the one to choose for it, if not the default.
	API string `json:"api,omitempty"`
	// Hint says what else it needs.
	Hint string `json:"hint,omitempty"`

	// Hosts are the domains or ports that mark it, if it has other hosts than
	// BaseURL's. Path marks a gateway to it on any host.
	Hosts []string `json:"hosts,omitempty"`
	Path  string   `json:"path,omitempty"`
	// Fingerprint matches the system_fingerprint of its replies, which marks it on any port.
	Fingerprint *regexp.Regexp `json:"-"`
	// NeedsPath says that its bare host serves nothing, and so stands for BaseURL.
	NeedsPath bool `json:"-"`
	// OtherBase is the path of a second base URL, which looks like a route.
	OtherBase string `json:"-"`
	// CompatiblePath is where it serves OpenAI's APIs, if not at BaseURL.
	CompatiblePath string `json:"-"`

	// KeyHeader takes the key, if it does not go as a bearer token.
	KeyHeader string `json:"keyHeader,omitempty"`
	// KeyVariable is where its own clients look for the key.
	KeyVariable string `json:"keyVariable,omitempty"`
	// Headers are the others that it needs.
	Headers map[string]string `json:"-"`

	// LimitField is its name for max_tokens on Chat Completions.
	LimitField string `json:"-"`
	// CallIDs are the ids that it takes, if not all. They must include any nine hexadecimal digits.
	CallIDs *regexp.Regexp `json:"-"`
	// NeedsSignatures and NeedsReasoning say what it demands back with a call on Chat Completions, whoever made the call.
	NeedsSignatures bool `json:"-"`
	NeedsReasoning  bool `json:"-"`
	// RefusedMembers are those of other services' messages and calls for which it refuses a request.
	RefusedMembers []string `json:"-"`
	// SchemaStopsCalls says that it holds every reply to an output schema, which leaves no way to call a tool.
	SchemaStopsCalls bool `json:"-"`

	// The rest is advice on a server that the user runs. Start starts it, and GetModel fetches {model}.
	Start       string `json:"-"`
	GetModel    string `json:"-"`
	EnableTools string `json:"-"`
	// RaiseContext is set if it cuts a long prompt in silence.
	RaiseContext string `json:"-"`
	// AllowOrigin says how to make it answer a page at {origin}, and leads up to AllowOriginCommand.
	AllowOrigin        string `json:"allowOrigin,omitempty"`
	AllowOriginCommand string `json:"allowOriginCommand,omitempty"`
}

// RaiseOllamaContext says how, since a request in OpenAI's form cannot.
const RaiseOllamaContext = "Start Ollama with OLLAMA_CONTEXT_LENGTH=32768, or give the model a larger num_ctx in a Modelfile."

var (
	upTo40           = regexp.MustCompile(`^.{1,40}$`)
	reasoningMembers = []string{"extra_content", "reasoning_content", "reasoning_details"}
)

// What Anthropic needs on any of its APIs. Its later version takes no temperature.
var (
	AnthropicHeaders = map[string]string{"anthropic-version": "2023-06-01", "anthropic-dangerous-direct-browser-access": "true"}
	AnthropicCallIDs = regexp.MustCompile(`^[\w-]+$`)
)

// Services are in the order in which the page offers them. A URL is of the first that recognises it.
var Services = []Service{
	{
		Name: "OpenAI", BaseURL: "https://api.openai.com/v1", NeedsPath: true, KeyVariable: "OPENAI_API_KEY",
		API: "responses", Hint: "Its newer models restrict tools on Chat Completions, so this uses the Responses API.",
		LimitField: "max_completion_tokens", CallIDs: upTo40,
	},
	{
		Name: "Azure OpenAI", BaseURL: "https://YOUR-RESOURCE.openai.azure.com/openai/v1", NeedsPath: true, KeyVariable: "AZURE_OPENAI_API_KEY",
		API:  "responses",
		Hint: "Put in your resource's name. The model id is the deployment's name. A URL with /deployments/ in it serves only Chat Completions.",
		// In the rest of azure.com people run servers of their own.
		Hosts: []string{
			".openai.azure.com", ".openai.azure.us", ".openai.azure.cn",
			".cognitiveservices.azure.com", ".services.ai.azure.com", ".api.cognitive.microsoft.com",
		},
		Path: "/openai/deployments/", OtherBase: "/models", KeyHeader: "api-key",
		LimitField: "max_completion_tokens", CallIDs: upTo40,
	},
	{
		Name: "Anthropic", BaseURL: "https://api.anthropic.com/v1", NeedsPath: true, KeyVariable: "ANTHROPIC_API_KEY",
		API: "anthropic", Hint: "This uses its own API. Its Chat Completions hides thinking and ignores strict.",
		Headers: AnthropicHeaders, CallIDs: AnthropicCallIDs,
	},
	{
		Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta", NeedsPath: true, KeyVariable: "GEMINI_API_KEY",
		API: "gemini", Hint: "This uses its own API, which takes more of JSON Schema than its Chat Completions does.",
		CompatiblePath: "/v1beta/openai", NeedsSignatures: true,
	},
	{Name: "DeepSeek", BaseURL: "https://api.deepseek.com/v1", KeyVariable: "DEEPSEEK_API_KEY", NeedsReasoning: true},
	{Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1", NeedsPath: true, KeyVariable: "OPENROUTER_API_KEY"},
	{Name: "Groq", BaseURL: "https://api.groq.com/openai/v1", NeedsPath: true, KeyVariable: "GROQ_API_KEY", RefusedMembers: reasoningMembers},
	{
		Name: "Mistral", BaseURL: "https://api.mistral.ai/v1", NeedsPath: true, KeyVariable: "MISTRAL_API_KEY",
		CallIDs: regexp.MustCompile(`^[a-zA-Z0-9]{9}$`), RefusedMembers: reasoningMembers,
	},
	{
		Name: "Ollama", BaseURL: "http://localhost:11434/v1", Hosts: []string{":11434"}, Fingerprint: regexp.MustCompile(`^fp_ollama`), SchemaStopsCalls: true,
		Hint:  "It answers pages on localhost. Any other must be in OLLAMA_ORIGINS.",
		Start: "ollama serve", GetModel: "ollama pull {model}", RaiseContext: RaiseOllamaContext,
		EnableTools:        "Choose a model whose capabilities in “ollama show” include tools.",
		AllowOrigin:        "Quit Ollama, and start it again with this page's origin allowed:",
		AllowOriginCommand: "OLLAMA_ORIGINS={origin} ollama serve",
	},
	{
		Name: "LM Studio", BaseURL: "http://localhost:1234/v1", Hosts: []string{":1234"}, SchemaStopsCalls: true,
		Hint:               "Turn on “Enable CORS” in its server settings.",
		Start:              "lms server start --cors",
		AllowOrigin:        "Turn on “Enable CORS” in LM Studio's server settings, or start the server with:",
		AllowOriginCommand: "lms server start --cors",
	},
	{
		Name: "llama.cpp", BaseURL: "http://localhost:8081/v1", Hosts: []string{":8080", ":8081"}, Fingerprint: regexp.MustCompile(`^b\d+-`), SchemaStopsCalls: true,
		Hint:        "Start it with --port 8081, since Loupe's own server takes 8080.",
		Start:       "llama-server -m model.gguf --jinja --port 8081",
		EnableTools: "Start llama-server with --jinja, and a model whose chat template has tools.",
	},
	{
		Name: "vLLM", BaseURL: "http://localhost:8000/v1", Hosts: []string{":8000"}, Fingerprint: regexp.MustCompile(`^vllm`), SchemaStopsCalls: true,
		Hint:               "For tools it needs --enable-auto-tool-choice and --tool-call-parser.",
		Start:              "vllm serve MODEL --enable-auto-tool-choice --tool-call-parser PARSER",
		EnableTools:        "Start vLLM with --enable-auto-tool-choice and the --tool-call-parser of your model.",
		AllowOrigin:        "Start vLLM with this page's origin allowed:",
		AllowOriginCommand: `--allowed-origins '["{origin}"]'`,
	},
}
