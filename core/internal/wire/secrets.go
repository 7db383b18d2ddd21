package wire

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"loupe/core/chat"
)

// redact removes the client's secrets, which some endpoints repeat in errors.
func (c *Client) redact(text string) string {
	for _, spelling := range c.secrets {
		text = strings.ReplaceAll(text, spelling, "[secret]")
	}
	return text
}

func (c *Client) secretSpellings() []string {
	given := slices.AppendSeq(c.base.secrets(), maps.Values(c.settings.Headers))
	var spellings []string
	for _, value := range given {
		value = strings.TrimSpace(value)
		// The last word is what is left of "Bearer …" or "Basic …".
		for _, secret := range []string{value, value[strings.LastIndexByte(value, ' ')+1:]} {
			if mayBeSecret(secret) {
				spellings = append(spellings, secret, url.QueryEscape(secret), strings.ReplaceAll(secret, "/", `\/`))
			}
		}
	}
	// The longest first, since one may hold another.
	slices.SortStableFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(spellings)
}

// redactError redacts in place what the endpoint or the transport said.
func (c *Client) redactError(err error) error {
	if failure, ok := errors.AsType[*chat.Error](err); ok {
		failure.Message = c.redact(failure.Message)
	}
	return err
}

// mayBeSecret leaves out placeholders such as "ollama", to hide which would garble the text.
func mayBeSecret(value string) bool {
	return len(value) >= 8 || len(value) >= 5 && strings.ContainsAny(value, "0123456789")
}

// Text is shortened only at these characters. A cut anywhere else could leave
// half a secret, which redact would miss.
const wordBreaks = " \t\r\n\"'<>,"

func withoutLastWord(text string) string { return text[:strings.LastIndexAny(text, wordBreaks)+1] }

func withoutFirstWord(text string) string {
	if at := strings.IndexAny(text, wordBreaks); at >= 0 {
		return text[at:]
	}
	return ""
}
