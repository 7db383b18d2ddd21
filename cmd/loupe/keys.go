package main

import (
	"os"
	"slices"
	"strings"

	"github.com/fatih/color"

	"loupe/cmd/loupe/internal/native"
	"loupe/internal/endpoint"
	"loupe/internal/project"
	"loupe/internal/secret"
	"loupe/internal/source/toolkits"
)

const keyVariable = "LOUPE_API_KEY"

// keyFor returns the key for a model, which may be nil. Whatever a file says, a key
// goes only to the origin that the user has named, or to the provider whose key it is.
func (s *settings) keyFor(model *project.Model) string {
	if model == nil {
		return ""
	}
	if key, named := os.Getenv(keyVariable), originOf(s.namedURL()); key != "" && named != "" && named == originOf(model.BaseURL) {
		return strings.TrimSpace(key)
	}
	return strings.TrimSpace(os.Getenv(endpoint.KeyVariable(model.BaseURL)))
}

// explainUnsentKey spares a user who has set a key the puzzle of why the endpoint refuses them.
func (s *session) explainUnsentKey() {
	if model := s.project.Model; model != nil && model.BaseURL != "" && os.Getenv(keyVariable) != "" && s.keyFor(model) == "" {
		s.console.Err.Line(color.FgYellow, "%s is not sent to %s, which only the project names. To send it, name that endpoint with --base-url.", keyVariable, originOf(model.BaseURL))
	}
}

// originOf returns "" for a base URL that cannot be used.
func originOf(baseURL string) string {
	at, err := endpoint.Parse(baseURL)
	if err != nil {
		return ""
	}
	origin, _ := native.Origin(at.String()) // Parse has checked it
	return origin
}

// serviceKeys are those of the built-in toolkits, and the headers of each MCP server under the name of its origin.
func serviceKeys(servers []project.MCPServer) map[string]string {
	var names []string
	for _, key := range toolkits.Describe().Keys {
		names = append(names, key.Name)
	}
	for _, server := range servers {
		names = append(names, originOf(server.URL))
	}
	keys := map[string]string{}
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			keys[name] = value
		}
	}
	return keys
}

// keylessEnvironment is that of this process without the models' keys, under whatever name it holds them.
func keylessEnvironment() []string {
	names := []string{keyVariable}
	for _, service := range endpoint.Services {
		names = append(names, service.KeyVariable)
	}
	var keys secret.Keys
	for _, name := range names {
		keys = append(keys, os.Getenv(name))
	}
	keys = keys.Distinctive()
	names = append(names, "LOUPE_BASE_URL") // its query may hold a key
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return slices.Contains(names, strings.ToUpper(name)) || slices.Contains(keys, strings.TrimSpace(value))
	})
}
