package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// resultText is what a model gets of a result: its blocks, and then its structured content unless they repeat it.
func resultText(result *sdk.CallToolResult) string {
	var parts []string
	for _, block := range result.Content {
		parts = append(parts, blockText(block))
	}
	if result.StructuredContent != nil {
		structured := gjson.ParseBytes(jsonutil.Must(result.StructuredContent))
		// Python's servers wrap a plain value as {"result": …}, and give the value itself as text.
		wrapsText := structured.Get("@keys").Raw == `["result"]` && slices.ContainsFunc(result.Content, isText)
		repeats := func(text string) bool {
			return gjson.Valid(text) && reflect.DeepEqual(gjson.Parse(text).Value(), structured.Value())
		}
		if structured.Type != gjson.Null && !wrapsText && !slices.ContainsFunc(parts, repeats) {
			parts = append(parts, structured.Raw)
		}
	}
	return strings.Join(parts, "\n")
}

func isText(block sdk.Content) bool {
	_, ok := block.(*sdk.TextContent)
	return ok
}

// blockText describes what is not text, since a tool message carries nothing else.
func blockText(block sdk.Content) string {
	kind := "content"
	switch block := block.(type) {
	case *sdk.TextContent:
		return block.Text
	case *sdk.ResourceLink:
		return fmt.Sprintf("[link to %s: %s]", block.Name, block.URI)
	case *sdk.EmbeddedResource:
		resource := cmp.Or(block.Resource, &sdk.ResourceContents{})
		return cmp.Or(resource.Text, fmt.Sprintf("[resource %s, not shown]", resource.URI))
	case *sdk.ImageContent:
		kind = block.MIMEType
	case *sdk.AudioContent:
		kind = block.MIMEType
	}
	return fmt.Sprintf("[%s, not shown]", kind)
}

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
