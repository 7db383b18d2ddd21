package openai

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/internal/wire"
	"loupe/internal/jsonutil"
)

// reasoningDetails merges OpenRouter's reasoning blocks, whose text comes in
// pieces and whose signature comes last and holds only for the whole.
type reasoningDetails struct {
	blocks []*reasoningBlock
	// latest finds a block by its type and index.
	latest map[string]*reasoningBlock
}

type reasoningBlock struct {
	fields jsonutil.Object
	// textField is "text" or "summary", by the block's type.
	textField string
	text      strings.Builder
	signed    bool
}

// add merges a piece into its block and returns the readable text in it.
func (d *reasoningDetails) add(piece gjson.Result) string {
	if !piece.IsObject() {
		return ""
	}
	textField := "text"
	if piece.Get("summary").Str != "" {
		textField = "summary"
	}
	key, text := piece.Get("type").Str+" "+piece.Get("index").Raw, piece.Get(textField).Str
	block := d.latest[key]
	// Encrypted blocks come whole, and several may have the same index.
	if block == nil || piece.Get("data").Str != "" || block.signed && text != "" {
		if d.latest == nil {
			d.latest = map[string]*reasoningBlock{}
		}
		block = &reasoningBlock{}
		d.blocks, d.latest[key] = append(d.blocks, block), block
	}
	if text != "" {
		block.textField = textField
		block.text.WriteString(text)
	}
	block.signed = block.signed || piece.Get("signature").Str != ""
	for name, value := range piece.ForEach {
		if block.fields.Get(name.Str) == nil || !wire.IsBlank(value) {
			block.fields.Set(name.Str, json.RawMessage(value.Raw))
		}
	}
	return text
}

func (d *reasoningDetails) merged() (blocks []json.RawMessage) {
	for _, block := range d.blocks {
		if block.textField != "" {
			block.fields.Set(block.textField, jsonutil.Must(block.text.String()))
		}
		blocks = append(blocks, block.fields.JSON())
	}
	return blocks
}
