package openai

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"loupe/core/fetch"
	"loupe/internal/jsonutil"
)

func TestWhatIsRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct {
			answer
			requests int
		}{
			{answer{Status: 408}, 4}, {answer{Status: 409}, 4}, {answer{Status: 429}, 4}, {answer{Status: 503}, 4},
			{answer{Status: 400}, 1}, {answer{Status: 401}, 1}, {answer{Status: 404}, 1}, {answer{Status: 501}, 1},
			{answer{Status: 429, Body: `{"error":{"code":"insufficient_quota"}}`}, 1},
			{answer{Status: 429, Headers: map[string]string{"retry-after": "3600"}}, 1},
		} {
			client, endpoint := scripted(c.answer)
			failure, ok := errors.AsType[*Error](complete(t.Context(), client, testRequest()).err)
			if !ok || failure.Status != c.Status || len(endpoint.requests) != c.requests {
				t.Errorf("%v: got %v after %d requests", c, failure, len(endpoint.requests))
			}
		}
	})
}

func TestBackoffDoublesAndIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := answer{Status: 503, Body: "Loading model"}
		client, _ := scripted(busy, busy, busy, done)
		start, total := time.Now(), time.Duration(0)
		got := complete(t.Context(), client, testRequest())
		for i, notice := range got.notices {
			if most := firstBackoff << i; notice.Wait > most || notice.Wait < most*3/4 || !strings.Contains(notice.Message, "Loading model") {
				t.Errorf("retry %d: %+v", i+1, notice)
			}
			total += notice.Wait
		}
		if got.summary() != "Done." || len(got.notices) != 3 || time.Since(start) != total {
			t.Errorf("got %s after %v and %v", got.summary(), time.Since(start), got.notices)
		}
	})
}

func TestRetryAfterForms(t *testing.T) {
	// A bubble's clock starts at midnight on 1 January 2000.
	for _, c := range []struct {
		seconds, milliseconds string
		want                  time.Duration
	}{
		{"7", "", 7 * time.Second},
		{"0", "", 0},
		{" 1.5", "", 1500 * time.Millisecond},
		{"7", "20", 20 * time.Millisecond},
		{"7", "soon", 7 * time.Second},
		{"Sat, 01 Jan 2000 00:00:09 GMT", "", 9 * time.Second},
		{"Saturday, 01-Jan-00 00:00:09 GMT", "", 9 * time.Second},
		{"Sat Jan  1 00:00:09 2000", "", 9 * time.Second},
		{"Fri, 31 Dec 1999 23:00:00 GMT", "", 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, _ := scripted(answer{Status: 429, Headers: map[string]string{"retry-after": c.seconds, "retry-after-ms": c.milliseconds}}, done)
			start := time.Now()
			if got := complete(t.Context(), client, testRequest()); got.err != nil || time.Since(start) != c.want {
				t.Errorf("%v: waited %v (%v)", c, time.Since(start), got.err)
			}
		})
	}
}

func TestAFailedConnectionIsRetriedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tries := 0
		client := &Client{BaseURL: testBase, Fetch: func(context.Context, fetch.Request) (*fetch.Response, error) {
			tries++
			return nil, errors.New("Failed to fetch")
		}}
		_, err := client.Complete(t.Context(), testRequest(), nil)
		if failure, ok := errors.AsType[*Error](err); !ok || !failure.Unreachable || tries != 2 {
			t.Errorf("got %v after %d tries", err, tries)
		}
	})
}

func TestCancelEndsAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, endpoint := scripted(answer{Status: 429, Headers: map[string]string{"retry-after": "30"}}, done)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start := time.Now()
		if got := complete(ctx, client, testRequest()); !errors.Is(got.err, context.Canceled) || time.Since(start) != time.Second || len(endpoint.requests) != 1 {
			t.Errorf("got %v after %v and %d requests", got.err, time.Since(start), len(endpoint.requests))
		}
	})
}

func TestARefusedFieldIsChangedOnce(t *testing.T) {
	for _, c := range []struct{ base, api, refusal, want string }{
		{testBase, "chat", `{"detail":[{"loc":["body","stream_options"],"msg":"Extra"}]}`, `{"stream_options":null}`},
		{testBase, "chat", `{"error":{"param":"reasoning_effort"}}`, `{"reasoning_effort":"none"}`},
		{testBase, "chat", "Use max_completion_tokens.", `{"max_completion_tokens":50,"max_tokens":null}`},
		{"r.openai.azure.com", "chat", "No max_completion_tokens here.", `{"max_completion_tokens":null,"max_tokens":50}`},
		{testBase, "responses", `{"error":{"param":"include"}}`, `{"include":null}`},
		{testBase, "chat", "max_tokens or max_completion_tokens is too large: 50.", ""},
		{testBase, "responses", "stream_options and reasoning_effort", ""},
	} {
		client, endpoint := scripted(answer{Status: 400, Body: c.refusal})
		client.BaseURL, client.API = c.base, c.api
		request := testRequest()
		request.MaxOutputTokens = 50
		got, changes := complete(t.Context(), client, request), ""
		for _, notice := range got.notices {
			changes += string(jsonutil.Must(notice.Changed))
			request.ExtraBody = notice.Changed
		}
		wantError(t, got.err, "400")
		if last := endpoint.requests[len(endpoint.requests)-1]; changes != c.want || string(last.Body) != bodyOf(t, client, request) {
			t.Errorf("%s: changed %s, want %s; sent %s", c.refusal, changes, c.want, last.Body)
		}
	}
}
