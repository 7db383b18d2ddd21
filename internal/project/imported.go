package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// ImportedTool is a definition without a body.
type ImportedTool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is a JSON Schema, or a string that holds one. JavaScript leaves a
	// string alone, where it would round large numbers and move keys such as "2".
	Parameters json.RawMessage `json:"parameters,omitempty"`
	Strict     bool            `json:"strict,omitempty"`
	// Result answers every call. Without one, a call pauses for its result.
	Result *string `json:"result,omitempty"`
}

// Schema returns the parameters as compact JSON, or nil if there are none.
func (t ImportedTool) Schema() (json.RawMessage, error) {
	text := []byte(t.Parameters)
	switch given := gjson.ParseBytes(text); given.Type {
	case gjson.Null:
		return nil, nil
	case gjson.String:
		text = []byte(given.Str)
	}
	var compact bytes.Buffer
	if json.Compact(&compact, text) != nil || compact.Bytes()[0] != '{' {
		return nil, errors.New("its parameters must be a JSON object")
	}
	if jsonutil.Depth(compact.String()) > maxSchemaDepth {
		return nil, fmt.Errorf("its parameters are nested deeper than the limit of %d", maxSchemaDepth)
	}
	return compact.Bytes(), nil
}

// maxSchemaDepth keeps whatever walks a schema inside the small stack that a browser gives WebAssembly.
const maxSchemaDepth = 100
