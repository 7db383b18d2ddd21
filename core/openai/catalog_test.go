package openai

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestModels(t *testing.T) {
	for body, want := range map[string]string{
		`{"data":[{"id":"b"},{"id":"a"},{"id":"b"},{}]}`: "[a b] <nil>",
		`[{"id":"a"},"b"]`:                "[a b] <nil>",
		`{"object":"list","data":null}`:   "[] <nil>",
		`{"status":"ok"}`:                 "not a list of models",
		`{"error":"Unexpected endpoint"}`: "Unexpected endpoint",
		`<html>`:                          "check the base URL",
	} {
		client, endpoint := scripted(answer{Status: 200, Body: body})
		client.BaseURL += "/chat/completions"
		if got := fmt.Sprint(client.Models(t.Context())); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
		if sent := endpoint.requests[0]; sent.Method != "GET" || sent.URL != testBase+"/models" || len(sent.Header) > 0 {
			t.Errorf("sent %+v", sent)
		}
	}
}

func TestEmbed(t *testing.T) {
	for data, want := range map[string]string{
		`{"index":1,"embedding":[3,4]},{"index":0,"embedding":[1,0.5]}`: "[[1 0.5] [3 4]] <nil>",
		`{"embedding":[1]},{"embedding":[2]}`:                           "[[1] [2]] <nil>",
		`{"embedding":[1]},{"index":7,"embedding":[2]}`:                 "each of the 2 texts",
		`{"embedding":[1]},{"embedding":[2,3]}`:                         "of one size",
		`{"embedding":"AAAA"},{"embedding":"AAAA"}`:                     "each of the 2 texts",
	} {
		client, endpoint := scripted(answer{Status: 200, Body: `{"data":[` + data + `]}`})
		if got := fmt.Sprint(client.Embed(t.Context(), []string{"a", "b"})); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", data, got, want)
		}
		if sent := endpoint.requests[0]; sent.URL != testBase+"/embeddings" || string(sent.Body) != `{"model":"m","input":["a","b"]}` {
			t.Errorf("sent %s to %s", sent.Body, sent.URL)
		}
	}
}

func TestEmbedSendsBatches(t *testing.T) {
	client, endpoint := scripted(
		answer{Status: 200, Body: `{"data":[` + strings.Repeat(`{"embedding":[1]},`, embeddingBatch-1) + `{"embedding":[1]}]}`},
		answer{Status: 200, Body: `{"data":[{"index":0,"embedding":[2]}]}`})
	vectors, err := client.Embed(t.Context(), slices.Repeat([]string{"a"}, embeddingBatch+1))
	if err != nil || len(endpoint.requests) != 2 || vectors[embeddingBatch][0] != 2 {
		t.Errorf("got %v, %v after %d requests", vectors, err, len(endpoint.requests))
	}
}
