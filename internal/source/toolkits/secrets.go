package toolkits

import (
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
