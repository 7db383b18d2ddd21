package web

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// StatusError is a reply whose status is not a success.
type StatusError struct {
	Service string
	Reply
}

// RateLimited reports whether the service asks for fewer requests. GitHub says so with 403.
func (e *StatusError) RateLimited() bool {
	return e.Status == 429 || e.Status == 403 && (e.Header["x-ratelimit-remaining"] == "0" || e.Header["retry-after"] != "")
}

func (e *StatusError) Error() string {
	message := fmt.Sprintf("%s answered with status %d", e.Service, e.Status)
	if e.RateLimited() {
		when := "later"
		if seconds, err := strconv.Atoi(e.Header["retry-after"]); err == nil {
			when = fmt.Sprintf("in %d seconds", seconds)
		}
		message = fmt.Sprintf("%s has hit its rate limit (status %d); try again %s", e.Service, e.Status, when)
	}
	if explanation := e.Explanation(); explanation != "" {
		message += ": " + explanation
	}
	return message
}

// Explanation is the gist of a reply that reports a failure: the message in its
// JSON, or else the start of its text.
func (r Reply) Explanation() string {
	text := string(r.Body)
	if gjson.Valid(text) {
		for _, message := range gjson.GetMany(text, "error.message", "error.info", "error", "message", "value.message", "*.error.description") {
			if message.Str != "" {
				text = message.Str
				break
			}
		}
	} else if strings.HasPrefix(strings.TrimSpace(text), "<") {
		text = FragmentText(text)
	}
	return Shorten(strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " "), 300)
}

// Shorten returns the first limit characters of text, with an ellipsis if there were more.
func Shorten(text string, limit int) string {
	for offset := range text {
		if limit--; limit < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}

// HasStatus reports whether err is a *[StatusError] with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(statuses, refusal.Status)
}
