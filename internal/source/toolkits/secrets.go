package toolkits

import (
	"net/url"
	"strings"

	"loupe/internal/runner/protocol"
)

// Each key has a fixed name and goes to one service, so no project can send it elsewhere.
const (
	serperKey   = "SERPER_API_KEY"
	finnhubKey  = "FINNHUB_API_KEY"
	gitHubToken = "gh_token"
	youTubeKey  = "youtube_api_key"
)

var serviceKeys = []protocol.ServiceKey{
	{Name: serperKey, Description: "A key from serper.dev. It is sent only there."},
	{Name: finnhubKey, Description: "A key from finnhub.io. It is sent only there."},
	{Name: gitHubToken, Description: "A personal access token. It is sent only to GitHub."},
	{Name: youTubeKey, Description: "A key for the YouTube Data API. It is sent only to Google."},
}

// headersFor reads the secret that is named after an MCP server's origin, one "Name: value" a line.
func headersFor(address string, secrets map[string]string) map[string]string {
	server, err := url.Parse(address)
	if err != nil {
		return nil
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[server.Scheme]
	origin := server.Scheme + "://" + strings.TrimSuffix(strings.ToLower(server.Host), defaultPort)
	headers := map[string]string{}
	for line := range strings.Lines(secrets[origin]) {
		if name, value, found := strings.Cut(line, ":"); found {
			headers[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
		}
	}
	return headers
}
