package openai

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"loupe/core/chat"
	"loupe/core/internal/jsonutil"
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
		failure.Message += fmt.Sprintf(" It asks for a wait of %v.", wait.Round(time.Second))
		return chat.Notice{}, false
	}
	p.retries++
	message := fmt.Sprintf("Retry %d of %d in %v, because %s", p.retries, allowed, wait.Round(100*time.Millisecond), failure.Message)
	return chat.Notice{Message: message, Wait: wait}, true
}

// amend looks for a field that the refusal names and the request can change.
// It goes by field names, since the wording around them differs everywhere.
func (p *retryPolicy) amend(refusal string, sent jsonutil.Object) (chat.Notice, bool) {
	remove := json.RawMessage("null")
	names := func(field string) bool { return p.changed[field] == nil && strings.Contains(refusal, field) }
	var retry chat.Notice
	switch {
	case names("stream_options") && sent.Get("stream_options") != nil:
		retry.Message = "The endpoint refused stream_options, so the request goes again without it."
		retry.Changed = map[string]json.RawMessage{"stream_options": remove}
	case names("reasoning_effort") && sent.Get("tools") != nil && sent.Get("messages") != nil && sent.Get("reasoning_effort") == nil:
		retry.Message = `On Chat Completions this model takes tools only with reasoning_effort "none", so the request goes again with that.`
		retry.Changed = map[string]json.RawMessage{"reasoning_effort": json.RawMessage(`"none"`)}
	case names("max_completion_tokens") && sent.Get("max_tokens") != nil:
		retry.Message = "The endpoint refused max_tokens, so the request goes again with max_completion_tokens."
		retry.Changed = map[string]json.RawMessage{"max_tokens": remove, "max_completion_tokens": sent.Get("max_tokens")}
	case names("max_completion_tokens") && sent.Get("max_completion_tokens") != nil && !strings.Contains(refusal, string(sent.Get("max_completion_tokens"))):
		retry.Message = "The endpoint refused max_completion_tokens, so the request goes again with max_tokens."
		retry.Changed = map[string]json.RawMessage{"max_completion_tokens": remove, "max_tokens": sent.Get("max_completion_tokens")}
	default:
		return retry, false
	}
	p.changed = merged(p.changed, retry.Changed)
	return retry, true
}
