package service

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/core/openai"
	"loupe/core/schema"
	"loupe/internal/project"
)

// Cause is what a test of an endpoint found.
type Cause string

// The causes. For Unreachable, only the browser can tell more.
const (
	OK           Cause = "ok"
	NoCall       Cause = "no_call"
	Unreachable  Cause = "unreachable"
	BadKey       Cause = "bad_key"
	Redirect     Cause = "redirect"
	WrongPath    Cause = "wrong_path"
	WrongAPI     Cause = "wrong_api"
	UnknownModel Cause = "unknown_model"
	NoTools      Cause = "no_tools"
	OtherCause   Cause = "other"
)

// Probe is the outcome of a test of an endpoint.
type Probe struct {
	Cause Cause `json:"cause"`
	// URL is where the test went, and Evidence is how it failed.
	URL      string `json:"url,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	// Models are those that the endpoint lists, and BaseURL one that works.
	Models  []string `json:"models,omitempty"`
	BaseURL string   `json:"base_url,omitempty"`
}

var (
	// Gemini refuses a key with status 400.
	aboutKey = regexp.MustCompile(`(?i)api[ _-]?key`)

	probeTool = schema.Function{
		Name: "get_weather", Description: "Get the weather in a city.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
	}
)

// probe sends one small request with a tool. If that fails, it tells the causes
// apart by what else works, since every server words its errors differently.
func probe(ctx context.Context, r request) (*Probe, error) {
	model, err := endpointOf(r)
	if err != nil {
		return nil, err
	}
	client := clientOf(model, model.ID, r.Options)
	found := &Probe{URL: client.Info().URL}
	called, err := tryOnce(ctx, client, probeTool)
	failure, ok := errors.AsType[*openai.Error](err)
	switch {
	case err == nil && called:
		found.Cause = OK
	case err == nil:
		found.Cause = NoCall
	case !ok:
		return nil, err
	default:
		found.Evidence = failure.Message
		found.Cause = found.explain(ctx, failure, *model, r.Options)
	}
	return found, nil
}

func (found *Probe) explain(ctx context.Context, failure *openai.Error, model project.Model, o options) Cause {
	if refusesKey(failure) {
		return BadKey
	}
	if failure.Status/100 == 3 {
		return Redirect
	}
	client := clientOf(&model, model.ID, o)
	models, err := client.Models(ctx)
	listed := err == nil
	if refusal, ok := errors.AsType[*openai.Error](err); ok && failure.Unreachable && refusesKey(refusal) {
		found.Evidence = refusal.Message // the first refusal lacked its CORS header
		return BadKey
	}
	if !listed {
		if found.BaseURL = workingBase(ctx, model, o); found.BaseURL != "" {
			return WrongPath
		}
	}
	if failure.Unreachable {
		return Unreachable
	}
	if failure.Status == 429 {
		return OtherCause
	}

	works := func(client *openai.Client) bool {
		_, err := tryOnce(ctx, client)
		return err == nil
	}
	if works(client) {
		return NoTools
	}
	notFound := failure.Status == 404 || failure.Status == 405 || failure.Status == 200
	other := model
	if other.API = "responses"; model.API == "responses" {
		other.API = "chat"
	}
	found.Models = models
	// Servers list a model as "models/name" or "name:latest", and take the bare name.
	known := slices.ContainsFunc(models, func(id string) bool {
		return id == model.ID || id == "models/"+model.ID || id == model.ID+":latest"
	})
	switch {
	case notFound && works(clientOf(&other, model.ID, o)):
		return WrongAPI
	case failure.Status < 500 && listed && !known:
		return UnknownModel
	case failure.Status < 500 && !listed && model.ID != "" && strings.Contains(failure.Message, model.ID):
		return UnknownModel
	case notFound:
		return WrongPath
	}
	return OtherCause
}

func refusesKey(failure *openai.Error) bool {
	return failure.Status == 401 || (failure.Status == 400 || failure.Status == 403) && aboutKey.MatchString(failure.Message)
}

// workingBase looks on the same server, under the usual paths, for one that lists models.
func workingBase(ctx context.Context, model project.Model, o options) string {
	address, err := url.Parse(clientOf(&model, "", o).Info().URL)
	if err != nil || address.RawQuery != "" {
		return ""
	}
	for _, path := range []string{"/v1", "/api/v1", "/openai/v1"} {
		address.Path = path
		model.BaseURL = address.String()
		if _, err := clientOf(&model, "", o).Models(ctx); err == nil {
			return model.BaseURL
		}
	}
	return ""
}

// tryOnce asks without waiting to retry, and reports whether the model made a
// call. It hangs up as soon as it knows, to spend few tokens.
func tryOnce(ctx context.Context, client *openai.Client, tools ...schema.Function) (called bool, err error) {
	const enough = 2000 // bytes of an answer that is clearly not a call
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	client.NoRetries = true
	answered := 0
	prompt := &chat.Message{Role: chat.User, Text: "What is the weather in Oslo?"}
	_, err = client.Complete(ctx, chat.Request{Messages: []*chat.Message{prompt}, Tools: tools}, func(progress chat.Progress) {
		switch progress := progress.(type) {
		case chat.CallPiece:
			called = true
		case chat.Text:
			answered += len(progress)
		}
		if called || answered > enough || answered > 0 && tools == nil {
			hangUp()
		}
	})
	if called || answered > 0 && ctx.Err() != nil {
		return called, nil
	}
	return false, err
}
