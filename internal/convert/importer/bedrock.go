package importer

import "cmp"

func (c *conversation) readBedrockSettings(body *fields) {
	settings := fieldsOf(body.take("inferenceConfig"))
	c.readSampling(settings)
	c.drop("inferenceConfig.", settings)

	config := fieldsOf(body.take("toolConfig"))
	c.tools.readAll(config.take("tools"))
	for mode, choice := range config.take("toolChoice").ForEach {
		c.chooseTool(mode.Str, choice.Get("name").Str)
	}
	c.drop("toolConfig.", config)
	c.drop("additionalModelRequestFields.", fieldsOf(body.take("additionalModelRequestFields")))
}

// readBedrockPart reads a block, whose kind is its one key.
func (c *conversation) readBedrockPart(m *message, part *fields) bool {
	var block *fields
	switch {
	case part.has("toolUse"):
		block = fieldsOf(part.take("toolUse"))
		m.addCall(block.take("toolUseId"), block.take("name"), block.take("input"))
	case part.has("toolResult"):
		if block = fieldsOf(part.take("toolResult")); block.get("status").Str == "success" {
			block.skip("status")
		}
		c.addResult(block.take("toolUseId"), "", c.resultTexts(block.take("content")))
	case part.has("json"):
		m.addText(compact(part.take("json")))
		return true
	case part.get("image", "document").Get("source").Exists():
		kind := "application/"
		if part.has("image") {
			kind = "image/"
		}
		block = fieldsOf(part.take("image", "document"))
		c.attach(m, "", kind+block.take("format").Str, block.take("source").Get("bytes").Str, block.take("name").Str)
	default:
		thinking := part.get("reasoningContent").Get("reasoningText")
		m.unsigned = m.unsigned || thinking.Exists() && thinking.Get("signature").Str == ""
		return false
	}
	c.drop("a block's ", block)
	c.form = cmp.Or(c.form, bedrockForm)
	return true
}
