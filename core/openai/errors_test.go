package openai

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"

	"loupe/core/fetch"
)

func TestRefusalsAreExplained(t *testing.T) {
	for body, want := range map[string]string{
		`{"error":{"message":"No."}}`:                                  "403 (the key may not do this): No.",
		`{"error":"Forbidden","message":"No."}`:                        ": No.",
		`{"errors":[{"message":"No."}]}`:                               ": No.",
		`{"detail":[{"loc":["body","x"],"msg":"No."}]}`:                `: No. ["body","x"]`,
		`{"error":{"message":"Upstream.","metadata":{"raw":"No."}}}`:   ": Upstream. No.",
		"event: error\ndata: {\"error\":{\"message\":\"No.\"}}\n\n":    "this): No.",
		"<html>\n  <h1>No.</h1>" + strings.Repeat(" <p>more</p>", 999): ": <html> <h1>No.</h1>",
	} {
		client, _ := scripted(answer{Status: 403, Body: body})
		got := complete(t.Context(), client, testRequest())
		if wantError(t, got.err, want); len(got.summary()) > 500 || got.Raw != body {
			t.Errorf("got %s, with %d bytes of evidence", got.summary(), len(got.Raw))
		}
	}
}

func TestSecretsAreNeverReported(t *testing.T) {
	secrets := testKey + ` sk-test\/0123456789abcdef sk-test%2F0123456789abcdef header-secret query-secret sk-1234`
	answers := []answer{
		{Status: 401, Body: `{"error":{"message":"Bad: ` + secrets + `"}}`},
		{Status: 500, Body: secrets},
		{Status: 200, Body: secrets},
		{Status: 200, Body: events(`{"error":"` + secrets + `"}`)},
		{Status: 200, Body: events("{" + secrets)},
	}
	// Wherever a long text is cut, the key lies across the cut.
	for _, cut := range []int{300, 2000, evidenceEndBytes} {
		padding := strings.Repeat(". ", cut/2-8)
		answers = append(answers,
			answer{Status: 401, Body: padding + testKey + padding + padding + testKey + padding},
			answer{Status: 401, Body: `{"error":"` + padding + testKey + `"}`})
	}
	fetches := []fetch.Func{func(_ context.Context, request fetch.Request) (*fetch.Response, error) {
		return nil, fmt.Errorf("could not send %s with %v", request.URL, request.Header)
	}}
	for _, a := range answers {
		fetches = append(fetches, (&script{answers: []answer{a}}).fetch)
	}
	synctest.Test(t, func(t *testing.T) {
		for i, do := range fetches {
			client := &Client{
				BaseURL: "https://h.test/" + testKey + "/v1?token=query-secret", APIKey: testKey, Fetch: do,
				Headers: map[string]string{"X-Auth": "Basic header-secret", "X-Short": "sk-1234"},
			}
			got := complete(t.Context(), client, testRequest())
			_, modelsErr := client.Models(t.Context())
			_, embedErr := client.Embed(t.Context(), []string{"a"})
			reported := fmt.Sprint(got.err, got.Raw, got.notices, client.Info(), modelsErr, embedErr)
			for _, part := range []string{"sk-test", "abcdef", "-secret", "sk-1234"} {
				if got.err == nil || strings.Contains(reported, part) {
					t.Errorf("endpoint %d: %q is in %.400s", i, part, reported)
				}
			}
		}
	})
}

func TestAKeyInTheBaseURLIsSentButNeverReported(t *testing.T) {
	const key = "planted0123456789planted"
	for _, base := range []string{
		"h.test/v1?api_key=" + key, "h.test/v1?key=" + key + "+0123/456==", "h.test/v1?key=" + key + "%2f%zz", "h.test/v1?a=1;key=" + key,
		"h.test/v1?" + key + "==", "h.test/v1?api-version=1?key=" + key, "h.test/v1&key=" + key, "h.test/sk-" + key + "/v1",
		"https://me:" + key + "@h.test/v1", key + "@h.test/v1",
	} {
		var seen string
		// This endpoint repeats all that it is sent, as it came and decoded.
		client := &Client{BaseURL: base, Fetch: func(_ context.Context, request fetch.Request) (*fetch.Response, error) {
			login, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(request.Header["authorization"], "Basic "))
			decoded, _ := url.QueryUnescape(request.URL)
			seen = fmt.Sprintln(request.URL, decoded, request.Header, string(login))
			return &fetch.Response{Status: 404, Body: io.NopCloser(strings.NewReader(seen))}, nil
		}}
		got := complete(t.Context(), client, testRequest())
		if reported := fmt.Sprint(got.err, got.Raw, client.Info()); !strings.Contains(seen, key) || strings.Contains(reported, "planted") || strings.Contains(reported, "bGFud") {
			t.Errorf("%s: sent %s, and reported %s", base, seen, reported)
		}
	}
}

func TestAPlaceholderKeyDoesNotGarbleErrors(t *testing.T) {
	client, _ := scripted(answer{Status: 404, Body: "try ollama pull"})
	client.APIKey = "ollama"
	wantError(t, complete(t.Context(), client, testRequest()).err, "try ollama pull")
}
