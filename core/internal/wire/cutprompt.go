package wire

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"loupe/core/chat"
	"loupe/internal/endpoint"
)

const (
	bytesPerToken = 4
	// smallestContext is the least that Ollama has ever given a model by default.
	smallestContext = 2048
	// keptTokens covers the few tokens by which a cut prompt misses the size of the context.
	keptTokens = 8
)

// cutPrompt tells from a reply's usage that the server read only part of the
// prompt, which Ollama does with no other sign. It cuts either to the size of
// the context, a power of two unless someone chose otherwise, or by whole messages.
func (c *Client) cutPrompt(request chat.Request, reply chat.Reply) (chat.Notice, bool) {
	advice, read := cmp.Or(c.service.RaiseContext, endpoint.ServiceBehind(reply.Raw).RaiseContext), reply.Usage.Input
	nearest := 1 << bits.Len(uint(read+keptTokens)) / 2
	atLimit := nearest >= smallestContext/4 && read <= nearest+keptTokens
	if read == 0 || advice == "" && !atLimit {
		return chat.Notice{}, false
	}
	sent := estimateTokens(request)
	likely, certain := atLimit && sent > read, sent > 2*read && (atLimit || sent > smallestContext)
	if !certain && (!likely || advice == "") {
		return chat.Notice{}, false
	}
	return chat.Notice{Message: fmt.Sprintf(
		"The server read %d tokens of a prompt of about %d, so it seems to have cut the prompt to its context. The tools and the oldest messages are lost first. %s",
		read, sent, cmp.Or(advice, "Raise the server's context length. "+endpoint.RaiseOllamaContext))}, true
}

// estimateTokens leaves out media, and counts a run of spaces as one.
func estimateTokens(request chat.Request) int {
	size := 0
	count := func(texts ...string) {
		for _, text := range texts {
			for word := range strings.FieldsSeq(text) {
				size += len(word) + 1
			}
		}
	}
	count(request.System)
	for _, function := range request.Tools {
		count(function.Name, function.Description, string(function.Parameters))
	}
	for _, message := range request.Messages {
		count(message.Text)
		for _, call := range message.Calls {
			count(call.Name, call.Arguments)
		}
	}
	return size / bytesPerToken
}
