package openai

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
)

const (
	maxRetries   = 3
	firstBackoff = 500 * time.Millisecond
	longestWait  = time.Minute
)

// retryPolicy decides on the retries of one request.
type retryPolicy struct {
	retries int
	// changed holds the fields that a retry has changed, none of them twice.
	changed map[string]json.RawMessage
}

// after returns the retry to make after a failure, if there is one.
func (p *retryPolicy) after(failure *Error, responseBody string, requestBody []byte) (chat.Notice, bool) {
	if failure.Status == 400 || failure.Status == 422 {
		return p.amend(responseBody, jsonutil.ParseObject(requestBody))
	}
	allowed := 0
	switch status := failure.Status; {
	case failure.Unreachable:
		allowed = 1 // in a browser it is nearly always CORS or a stopped server
	case strings.Contains(responseBody, "insufficient_quota"), status == 501:
	case status == 408, status == 409, status == 429, status >= 500:
		allowed = maxRetries
	}
	if p.retries >= allowed {
		return chat.Notice{}, false
	}
	wait := firstBackoff << p.retries
	wait -= rand.N(wait / 4)
	if failure.retryAfter != nil {
		wait = *failure.retryAfter
	}
	if wait > longestWait {
		failure.Message += fmt.Sprintf(" (it asks for a wait of %v)", wait.Round(time.Second))
		return chat.Notice{}, false
	}
	p.retries++
	message := fmt.Sprintf("Retry %d of %d in %v, because %s", p.retries, allowed, wait.Round(100*time.Millisecond), failure.Message)
	return chat.Notice{Message: message, Wait: wait}, true
}

func retryAfter(header map[string]string) *time.Duration {
	for _, form := range []struct {
		name string
		unit time.Duration
	}{{"retry-after-ms", time.Millisecond}, {"retry-after", time.Second}} {
		if count, err := strconv.ParseFloat(strings.TrimSpace(header[form.name]), 64); err == nil && count >= 0 {
			return new(time.Duration(min(count, 1e9) * float64(form.unit)))
		}
	}
	for _, layout := range []string{time.RFC1123, time.RFC850, time.ANSIC} {
		if date, err := time.Parse(layout, header["retry-after"]); err == nil {
			return new(max(0, time.Until(date)))
		}
	}
	return nil
}

// amend looks for a field that the refusal names and the request can change.
// It goes by field names, since the wording around them differs everywhere.
func (p *retryPolicy) amend(refusal string, sent jsonutil.Object) (chat.Notice, bool) {
	words := strings.FieldsFunc(refusal, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	names := func(word string) bool { return slices.Contains(words, word) }
	has := func(field string) bool { return p.changed[field] == nil && sent.Get(field) != nil }
	// A refusal that quotes the limit is about its size, not its name.
	misnamed := func(limit string) bool {
		return has(limit) && names("max_completion_tokens") && !names(string(sent.Get(limit)))
	}
	var retry chat.Notice
	switch {
	case has("stream_options") && (names("stream_options") || names("include_usage")):
		retry = without("stream_options")
	case has("include") && names("include"):
		retry = without("include")
	case has("messages") && has("tools") && names("reasoning_effort") && sent.Get("reasoning_effort") == nil:
		retry.Message = `On Chat Completions this model takes tools only with reasoning_effort "none", so the request goes again with that.`
		retry.Changed = map[string]json.RawMessage{"reasoning_effort": json.RawMessage(`"none"`)}
	case misnamed("max_tokens"):
		retry = renamed(sent, "max_tokens", "max_completion_tokens")
	case misnamed("max_completion_tokens"):
		retry = renamed(sent, "max_completion_tokens", "max_tokens")
	default:
		return retry, false
	}
	p.changed = merged(p.changed, retry.Changed)
	return retry, true
}

func without(field string) chat.Notice {
	return chat.Notice{
		Message: fmt.Sprintf("The endpoint refused %s, so the request goes again without it.", field),
		Changed: map[string]json.RawMessage{field: json.RawMessage("null")},
	}
}

func renamed(sent jsonutil.Object, from, to string) chat.Notice {
	return chat.Notice{
		Message: fmt.Sprintf("The endpoint refused %s, so the request goes again with %s.", from, to),
		Changed: map[string]json.RawMessage{from: json.RawMessage("null"), to: sent.Get(from)},
	}
}

func merged(base, over map[string]json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
