package mcp

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// rawSchemas keeps each tool's schema as the server wrote it. The SDK decodes one
// into a map, which loses the order of its properties and the digits of large
// numbers, and shows the message itself only in its log.
type rawSchemas struct{ byName sync.Map }

// Write takes one entry of the log.
func (s *rawSchemas) Write(entry []byte) (int, error) {
	if message, ok := bytes.CutPrefix(entry, []byte("read: ")); ok {
		for _, listed := range gjson.GetBytes(message, "result.tools").Array() {
			s.byName.Store(listed.Get("name").Str, listed.Get("inputSchema").Raw)
		}
	}
	return len(entry), nil
}

// of returns nil for a tool whose schema is not an object.
func (s *rawSchemas) of(name string, redact func(string) string) json.RawMessage {
	kept, _ := s.byName.Load(name)
	if schema, _ := kept.(string); strings.HasPrefix(schema, "{") {
		return json.RawMessage(redact(schema))
	}
	return nil
}
