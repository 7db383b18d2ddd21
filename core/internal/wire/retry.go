package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"time"

	"loupe/core/chat"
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
	// firstRefusal is that of the request as it was before any change.
	firstRefusal string
}

// note records a retry that is being made.
func (p *retryPolicy) note(failure *chat.Error, retry chat.Notice) {
	if retry.Changed != nil {
		p.changed, p.firstRefusal = merged(p.changed, retry.Changed), cmp.Or(p.firstRefusal, failure.Message)
	}
}

// withFirstRefusal keeps a change that did not help from hiding why it was made.
func (p *retryPolicy) withFirstRefusal(last *chat.Error) error {
	if p.firstRefusal != "" && p.firstRefusal != last.Message {
		last.Message += " (That was a retry. At first " + p.firstRefusal + ")"
	}
	return last
}

// after returns the retry of the same request to make after a failure, if there is one.
func (p *retryPolicy) after(failure *chat.Error, header map[string]string, responseBody string) (chat.Notice, bool) {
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
	if asked := cmp.Or(retryAfter(header), waitIn(responseBody)); asked != nil {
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

// askedWait matches Google's retryDelay, and words such as "try again in 1m2.5s" or "retry after 26 seconds".
var askedWait = regexp.MustCompile(`(?i)(?:retry_?delay|(?:try again|retry)[ _](?:in|after))(?:_(seconds|ms))?\W{1,6}(?:about )?((?:\d+[hm])*\d[\d.]*) ?([a-z]*)`)

// waitIn reads the wait from a body, since a page may read Retry-After only if the server exposes it.
func waitIn(body string) (longest *time.Duration) {
	for _, found := range askedWait.FindAllStringSubmatch(body, -1) {
		unit := strings.ToLower(cmp.Or(found[1], found[3], "s"))
		if unit == "ms" || strings.HasPrefix(unit, "milli") {
			unit = "ms"
		} else {
			unit = unit[:1]
		}
		if wait, err := time.ParseDuration(found[2] + unit); err == nil && (longest == nil || wait > *longest) {
			longest = &wait
		}
	}
	return longest
}

func merged(base, over map[string]json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
