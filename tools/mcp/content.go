package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// outcome turns the result of tools/call into the text that a model gets.
func outcome(result gjson.Result) (string, error) {
	var parts []string
	if structured := result.Get("structuredContent"); structured.IsObject() && !result.Get(`content.#(type=="text")`).Exists() {
		parts = append(parts, structured.Raw) // most servers repeat it as text
	}
	for _, block := range result.Get("content").Array() {
		parts = append(parts, blockText(block))
	}
	text := strings.Join(parts, "\n")
	if result.Get("isError").Bool() {
		return "", errors.New(cmp.Or(text, "the MCP tool failed and gave no reason"))
	}
	return text, nil
}

// blockText describes what is not text, since a tool message carries nothing else.
func blockText(block gjson.Result) string {
	switch kind := block.Get("type").Str; kind {
	case "text":
		return block.Get("text").Str
	case "resource_link":
		return fmt.Sprintf("[link to %s: %s]", block.Get("name"), block.Get("uri"))
	case "resource":
		return cmp.Or(block.Get("resource.text").Str, fmt.Sprintf("[resource %s, not shown]", block.Get("resource.uri")))
	default:
		return fmt.Sprintf("[%s, not shown]", cmp.Or(block.Get("mimeType").Str, kind))
	}
}
