package gosource

import (
	"regexp"
	"strconv"
	"strings"
)

// HeavyPackages are the standard packages that only the full runner has.
var HeavyPackages = []string{"log/slog", "net/http"}

// The modules of the SDKs whose tools run as they are written.
const (
	MCPModule = "github.com/modelcontextprotocol/go-sdk"
	ADKModule = "google.golang.org/adk"
)

// SDK is a library that a program hands its tools to.
type SDK struct {
	ID, Title string
	// Imports matches code that imports one of its packages. JavaScript reads it alike.
	Imports *regexp.Regexp
	module  string
}

// SDKs has ADK first, since its agents may use an MCP server.
var SDKs = []SDK{newSDK("adk", "Google's ADK", ADKModule), newSDK("mcp", "the MCP Go SDK", MCPModule)}

func newSDK(id, title, module string) SDK {
	return SDK{id, title, regexp.MustCompile(`(^|[\n;])[ \t]*(import[ \t(]*)?([\w.]+[ \t]+)?["` + "`]" + regexp.QuoteMeta(module+"/")), module}
}

// SDKOf returns the first SDK that the code imports.
func SDKOf(code string) (SDK, bool) {
	for _, sdk := range SDKs {
		if strings.Contains(code, sdk.module) && sdk.Imports.MatchString(code) { // the first is far quicker
			return sdk, true
		}
	}
	return SDK{}, false
}

// What to keep of a tool that is written for an SDK which does not run here.
const (
	keepRequestHandler = "the body of each handler, as a function that takes the values which it reads from the request and returns its text"
	keepTypedHandler   = "each tool's function and its input struct, with context.Context in place of any context of the SDK's"
	keepCalledFunction = "the function that your loop calls for each tool, with the parameters that its schema lists"
)

var otherSDKs = []struct{ module, title, keep string }{
	{"github.com/mark3labs/mcp-go", "mcp-go", keepRequestHandler},
	{"github.com/ThinkInAIXYZ/go-mcp", "go-mcp", keepRequestHandler},
	{"github.com/metoro-io/mcp-golang", "mcp-golang", "each handler and its arguments' struct, with its text as the result"},
	{"github.com/firebase/genkit", "Genkit", keepTypedHandler},
	{"github.com/cloudwego/eino", "Eino", keepTypedHandler},
	{"charm.land/fantasy", "Fantasy", "each tool's function and its input struct, without the ToolCall and with its text as the result"},
	{"github.com/tmc/langchaingo", "LangChainGo", "each tool's Call method, or the function that your loop calls, as a function of its own"},
	{"github.com/openai/openai-go", "OpenAI's Go client", keepCalledFunction},
	{"github.com/sashabaranov/go-openai", "go-openai", keepCalledFunction},
	{"github.com/anthropics/anthropic-sdk-go", "Anthropic's Go client", keepCalledFunction},
	{"google.golang.org/genai", "Google's Gen AI client", keepCalledFunction},
	{"github.com/google/generative-ai-go", "Google's Gen AI client", keepCalledFunction},
	{"github.com/ollama/ollama", "Ollama's client", keepCalledFunction},
}

// refuseOtherSDKs says what to keep at the first import of such an SDK. All else that is wrong follows from that.
func (r *reader) refuseOtherSDKs() bool {
	for _, spec := range r.file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		for _, sdk := range otherSDKs {
			if strings.HasPrefix(importPath+"/", sdk.module+"/") {
				r.fail(spec, "Loupe cannot run %s, so keep only %s; it becomes a tool once its name starts with a capital, and a comment above it is the description.", sdk.title, sdk.keep)
				return true
			}
		}
	}
	return false
}
