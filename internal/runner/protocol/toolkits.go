package protocol

import (
	"encoding/json"

	"loupe/core/tool"
	"loupe/internal/diag"
)

// The built-in toolkits live in a runner of their own, and the MCP client in
// another. They run none of the user's code, and so may hold keys. Each of their
// invocations names a [Toolkit]. Beside what any runner may ask, they ask:
//
//	piece    Piece → Piece        read a file a little at a time
//	library  LibraryCall → any    use the PDF reader or Postgres

// The roles that only these runners have.
const (
	// Provide lists a toolkit. Its value is a [Provided].
	Provide Role = "provide"
	// Sample answers the [Request] in Arguments from the sample data. Its value is a [Response].
	Sample Role = "sample"
)

// Toolkit is all that it takes to make a built-in toolkit, or to reach an MCP server.
type Toolkit struct {
	Name string `json:"name"`
	// Options are its own, without those of tool.ToolkitOptions.
	Options map[string]json.RawMessage `json:"options,omitempty"`
	// URL is set for an MCP server.
	URL string `json:"url,omitempty"`
	Access
}

// Access is what a request lets toolkits use.
type Access struct {
	Secrets map[string]string `json:"secrets,omitempty"`
	// Scope keeps apart what toolkits hold between calls, such as an MCP session.
	Scope  string `json:"scope,omitempty"`
	Relay  bool   `json:"relay,omitempty"`
	Sample bool   `json:"sample,omitempty"`
}

// Provided is what a toolkit offers.
type Provided struct {
	Tools []ProvidedTool `json:"tools"`
	// Diagnostics are about its options. With an error among them there are no tools.
	Diagnostics diag.List `json:"diagnostics"`
}

// ProvidedTool is a tool without its Run function.
type ProvidedTool struct {
	tool.Tool
	Schema json.RawMessage `json:"schema,omitempty"`
}

// PieceBytes is the size of every [Piece] of a file but its last.
const PieceBytes = 1 << 20

// Piece is a part of a file. A large file crosses in pieces so that neither
// side holds it several times over as JSON.
type Piece struct {
	File
	Offset int `json:"offset"`
}

// LibraryCall is a request to the runner of a JavaScript library.
type LibraryCall struct {
	Task    int             `json:"task"`
	Library string          `json:"library"`
	Request json.RawMessage `json:"request"`
}
