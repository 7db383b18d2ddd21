package wire

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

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
	dialect *Dialect
	retries int
	// changed holds the fields that a retry has changed, none of them twice.
	changed map[string]json.RawMessage
}

// after returns the retry to make after a failure, if there is one.
func (p *retryPolicy) after(failure *chat.Error, header map[string]string, responseBody string, requestBody []byte) (chat.Notice, bool) {
	if (failure.Status == 400 || failure.Status == 422) && p.dialect.Amend != nil {
		retry, ok := p.dialect.Amend(responseBody, jsonutil.ParseObject(requestBody), p.changed)
		p.changed = merged(p.changed, retry.Changed)
		return retry, ok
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
	if asked := retryAfter(header); asked != nil {
		wait = *asked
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

func merged(base, over map[string]json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
