package openai

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Error is a request that the endpoint refused, or that failed on the way.
type Error struct {
	Message string
	// Status is the HTTP status, if that is what said no.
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
	429: " (rate limit or quota)",
}

func statusError(status int, header map[string]string, body string) *Error {
	explanation := excerpt(body)
	if isJSON(body) {
		explanation = explain(gjson.Parse(body))
	}
	message := fmt.Sprintf("the endpoint answered %d%s", status, statusHints[status])
	if explanation != "" {
		message += ": " + explanation
	}
	return &Error{Message: message, Status: status, retryAfter: retryAfter(header)}
}

// reportedError is an error that came with a successful status.
func reportedError(problem gjson.Result) *Error {
	return &Error{Message: "the endpoint reported an error: " + explain(problem)}
}

// explain finds the sentence in an error body, wherever this endpoint puts it.
func explain(problem gjson.Result) string {
	if problem.Type == gjson.String {
		return fmt.Sprintf("%.2000s", problem.Str)
	}
	for _, path := range []string{"0", "error", "message", "detail", "msg"} {
		inner := problem.Get(path)
		if inner.Type != gjson.String && inner.Type != gjson.JSON {
			continue
		}
		// A validation error names its field apart, and OpenRouter the provider's own words.
		if more := cmp.Or(problem.Get("loc").Raw, problem.Get("metadata.raw").Str); more != "" {
			return explain(inner) + " " + excerpt(more)
		}
		return explain(inner)
	}
	return excerpt(problem.Raw)
}

func excerpt(text string) string {
	short := fmt.Sprintf("%.300s", strings.TrimSpace(text))
	if len(short) < len(strings.TrimSpace(text)) {
		// Cutting inside a word could leave half a secret, which redaction would miss.
		short = short[:strings.LastIndexAny(short, " \n\"'<>=")+1] + "…"
	}
	return strings.Join(strings.Fields(short), " ")
}

func retryAfter(header map[string]string) *time.Duration {
	for name, unit := range map[string]time.Duration{"retry-after-ms": time.Millisecond, "retry-after": time.Second} {
		if count, err := strconv.ParseFloat(header[name], 64); err == nil && count >= 0 && (unit == time.Millisecond || header["retry-after-ms"] == "") {
			return new(time.Duration(min(count, 1e9) * float64(unit)))
		}
	}
	if date, err := time.Parse(time.RFC1123, header["retry-after"]); err == nil {
		return new(max(0, time.Until(date)))
	}
	return nil
}
