package wire

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
)

var statusHints = map[int]string{
	401: " (the key is missing or was refused)",
	403: " (the key may not do this)",
	404: " (check the base URL and the model's name)",
	405: " (check the base URL)",
	429: " (rate limit or quota)",
}

func statusError(status int, body string) *chat.Error {
	message := fmt.Sprintf("the endpoint answered %d%s", status, statusHints[status])
	// Some frame a refusal as an event, because a stream was asked for.
	_, event, _ := strings.Cut(body, "data:")
	if data, _, _ := strings.Cut(event, "\n"); !IsJSON(body) && IsJSON(data) {
		body = data
	}
	explanation := Excerpt(body)
	if IsJSON(body) {
		explanation = explain(gjson.Parse(body))
	}
	if explanation != "" {
		message += ": " + explanation
	}
	return &chat.Error{Message: message, Status: status}
}

// ReportedError is an error that came with a successful status.
func ReportedError(problem gjson.Result) error {
	return &chat.Error{Message: "the endpoint reported an error: " + explain(problem)}
}

// ErrorIn returns the error that an object reports, if it does.
func ErrorIn(holder gjson.Result) error {
	if problem := holder.Get("error"); !IsBlank(problem) {
		return ReportedError(holder)
	}
	return nil
}

// parseLoosely takes what is not JSON as a string.
func parseLoosely(text string) gjson.Result {
	if IsJSON(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{Type: gjson.String, Str: text}
}

// explain finds the sentence in an error body, wherever this endpoint puts it.
func explain(problem gjson.Result) string {
	if problem.Type == gjson.String {
		return shorten(problem.Str, 2000)
	}
	for _, path := range []string{"0", "error.message", "message", "error", "errors", "detail", "msg", "base_resp.status_msg"} {
		inner := problem.Get(path)
		if IsBlank(inner) || inner.Type != gjson.String && inner.Type != gjson.JSON {
			continue
		}
		// A validation error names its field apart, and OpenRouter the provider's own words.
		if more := cmp.Or(problem.Get("loc").Raw, problem.Get("metadata.raw").Str, problem.Get("error.metadata.raw").Str); more != "" {
			return explain(inner) + " " + Excerpt(more)
		}
		return explain(inner)
	}
	return Excerpt(problem.Raw)
}

// Excerpt is the start of what an endpoint sent, on one line.
func Excerpt(text string) string { return strings.Join(strings.Fields(shorten(text, 300)), " ") }

func shorten(text string, limit int) string {
	if text = strings.TrimSpace(text); len(text) > limit {
		text = withoutLastWord(text[:limit]) + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
