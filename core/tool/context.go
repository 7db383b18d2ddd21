package tool

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"loupe/core/chat"
	"loupe/internal/govalue"
)

// RunContext tells a tool about the run that calls it. A function given to [New]
// receives it by declaring a *RunContext parameter; *[Agent], *[Team], [Images],
// [Videos], [Audios], [Files] and context.Context work the same way.
type RunContext struct {
	RunID     string `json:"run_id"`
	UserID    string `json:"user_id"`
	SessionID string `json:"session_id"`
	// SessionState is a copy for this call, never nil. What the call changes in
	// it is kept. It holds what JSON holds, so numbers are float64; an integer
	// beyond 2^53, which that would round, is a json.Number.
	SessionState map[string]any `json:"session_state"`
	// Dependencies and Metadata are the agent's own; do not change them.
	Dependencies map[string]any `json:"dependencies"`
	Metadata     map[string]any `json:"metadata"`

	Agent *Agent `json:"agent"`
	// Team is nil unless the agent leads a team or works in one.
	Team *Team `json:"team"`
	// Media are the attachments of the prompt.
	Media []chat.Media `json:"media"`
}

// Fingerprint changes with anything here that a result may depend on, but not with the run's id.
func (r *RunContext) Fingerprint() string {
	hash := sha256.New()
	for _, part := range []any{r.UserID, r.SessionID, r.SessionState, r.Dependencies, r.Metadata, r.Agent, r.Team, r.Media} {
		if json.NewEncoder(hash).Encode(part) != nil {
			fmt.Fprint(hash, part) // a dependency such as a function
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// UnmarshalJSON rounds no integer.
func (r *RunContext) UnmarshalJSON(data []byte) error {
	type plain RunContext
	return govalue.Unmarshal(data, (*plain)(r))
}

// Agent is the agent that calls a tool.
type Agent struct {
	Name    string `json:"name"`
	ModelID string `json:"model_id"`
	// Memories are notes about the user. What a call changes here is kept.
	Memories []string `json:"memories"`
}

// Team is the team of the agent that calls a tool.
type Team struct {
	Name    string   `json:"name"`
	Members []string `json:"members"`
}

// Images are the prompt's attachments of kind [chat.Image].
type Images []chat.Media

// Videos are the prompt's attachments of kind [chat.Video].
type Videos []chat.Media

// Audios are the prompt's attachments of kind [chat.Audio].
type Audios []chat.Media

// Files are the prompt's attachments of kind [chat.File].
type Files []chat.Media

func (r *RunContext) mediaOf(kind chat.MediaKind) []chat.Media {
	var found []chat.Media
	for _, media := range r.Media {
		if media.Kind == kind {
			found = append(found, media)
		}
	}
	return found
}
