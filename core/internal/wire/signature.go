package wire

import (
	"encoding/json"

	"github.com/tidwall/gjson"
)

// PlaceholderSignature is what Gemini documents for a call that it did not make, on either of its APIs.
const PlaceholderSignature = "skip_thought_signature_validator"

// SignatureContent is the "extra_content" in which Chat Completions carries a thought
// signature. Gemini's own dialect keeps it so too, so that a project's messages suit both.
func SignatureContent(signature string) json.RawMessage {
	return Object("google", Object("thought_signature", signature).JSON()).JSON()
}

// SignatureIn returns the thought signature of an echo, or "".
func SignatureIn(echo string) string {
	return gjson.Get(echo, "extra_content.google.thought_signature").Str
}
