package openai

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Error is a request that the endpoint refused, or that failed on the way.
type Error struct {
	Message string
	// Status is the HTTP status of a refusal, or of a body that is no reply at
	// all. It is 0 for a reply that began and then failed.
	Status int
	// Unreachable says that no response came at all.
	Unreachable bool

	retryAfter *time.Duration
}

func (e *Error) Error() string { return e.Message }

var statusHints = map[int]string{
	401: " (the key is missing or was refused)",
	403: " (the key may not do this)",
	404: " (check the base URL and the model's name)",
	405: " (check the base URL)",
	429: " (rate limit or quota)",
}

func statusError(status int, header map[string]string, body string) *Error {
	message := fmt.Sprintf("the endpoint answered %d%s", status, statusHints[status])
	// Some frame a refusal as an event, because a stream was asked for.
	_, event, _ := strings.Cut(body, "data:")
	if data, _, _ := strings.Cut(event, "\n"); !isJSON(body) && isJSON(data) {
		body = data
	}
	explanation := excerpt(body)
	if isJSON(body) {
		explanation = explain(gjson.Parse(body))
	}
	if explanation != "" {
		message += ": " + explanation
	}
	return &Error{Message: message, Status: status, retryAfter: retryAfter(header)}
}

// reportedError is an error that came with a successful status.
func reportedError(problem gjson.Result) error {
	return &Error{Message: "the endpoint reported an error: " + explain(problem)}
}

// errorIn returns the error that an object reports, if it does.
func errorIn(holder gjson.Result) error {
	if problem := holder.Get("error"); !isBlank(problem) {
		return reportedError(holder)
	}
	return nil
}

// parseLoosely takes what is not JSON as a string.
func parseLoosely(text string) gjson.Result {
	if isJSON(text) {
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
		if isBlank(inner) || inner.Type != gjson.String && inner.Type != gjson.JSON {
			continue
		}
		// A validation error names its field apart, and OpenRouter the provider's own words.
		if more := cmp.Or(problem.Get("loc").Raw, problem.Get("metadata.raw").Str, problem.Get("error.metadata.raw").Str); more != "" {
			return explain(inner) + " " + excerpt(more)
		}
		return explain(inner)
	}
	return excerpt(problem.Raw)
}

func excerpt(text string) string { return strings.Join(strings.Fields(shorten(text, 300)), " ") }

func shorten(text string, limit int) string {
	if text = strings.TrimSpace(text); len(text) > limit {
		text = withoutLastWord(text[:limit]) + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
