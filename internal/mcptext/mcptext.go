// Package mcptext words the name and the results of an MCP tool for a model.
package mcptext

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

var refusedInNames = regexp.MustCompile(`[^\w-]`)

// Name returns a name of at most 64 plain characters that is not yet taken, and takes it.
func Name(serverName string, taken map[string]bool) string {
	plain := refusedInNames.ReplaceAllString(serverName, "_")
	name := plain[:min(len(plain), 64)]
	for n := 2; taken[name] || name == ""; n++ {
		name = fmt.Sprintf("%.58s_%d", plain, n)
	}
	taken[name] = true
	return name
}

// Of is what a model gets of a result: its blocks, and then its structured content unless they repeat it.
func Of(result *sdk.CallToolResult) string {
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
