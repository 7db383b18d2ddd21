package provider

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/endpoint"
	"loupe/internal/project"
)

// Cause is what a test of an endpoint found.
type Cause string

// The causes. For Unreachable, a browser can tell more.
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
	Cause   Cause  `json:"cause"`
	Summary string `json:"summary"`
	// Fix says what to do, and may lead up to a Command or value to copy.
	Fix     string `json:"fix,omitempty"`
	Command string `json:"command,omitempty"`
	// URL is where the test went, and Evidence is how it failed.
	URL      string `json:"url,omitempty"`
	Evidence string `json:"evidence,omitempty"`
}

var (
	// Gemini refuses a key with status 400.
	aboutKey = regexp.MustCompile(`(?i)api[ _-]?key`)

	probeTool = schema.Function{
		Name: "get_weather", Description: "Get the weather in a city.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}`),
	}
)

// test is a test of an endpoint, with what it has learnt.
type test struct {
	model  project.Model
	kind   Kind
	access Access

	found       Probe
	models      []string
	workingPath string
	workingKind Kind
}

// Test sends one small request with a tool. If that fails, it tells the causes
// apart by what else works, since every server words its errors differently.
func Test(ctx context.Context, model *project.Model, access Access) (*Probe, error) {
	access.NoRetries = true
	c, err := connect(model, access)
	if err != nil {
		return nil, err
	}
	t := &test{model: *model, access: access, found: Probe{URL: c.Info().URL}}
	t.kind, _ = KindOf(model) // connect has checked it
	called, err := tryOnce(ctx, c, probeTool)
	failure, ok := errors.AsType[*chat.Error](err)
	switch {
	case err == nil && called:
		t.found.Cause = OK
	case err == nil:
		t.found.Cause = NoCall
	case !ok:
		return nil, err
	default:
		t.found.Evidence = failure.Message
		t.found.Cause = t.explain(ctx, c, failure)
	}
	t.advise()
	return &t.found, nil
}

func (t *test) explain(ctx context.Context, c client, failure *chat.Error) Cause {
	switch {
	case refusesKey(failure):
		return BadKey
	case failure.Status/100 == 3:
		return Redirect
	}
	models, err := c.Models(ctx)
	t.models = models
	listed, id := err == nil, t.model.ID
	notFound := failure.Status == 404 || failure.Status == 405 || failure.Status == 200
	// Servers list a model as "models/name" or "name:latest", and take the bare name.
	known := slices.ContainsFunc(models, func(name string) bool { return name == id || name == "models/"+id || name == id+":latest" })
	switch refusal, refused := errors.AsType[*chat.Error](err); {
	case refused && failure.Unreachable && refusesKey(refusal):
		t.found.Evidence = refusal.Message // the first refusal lacked its CORS header
		return BadKey
	case !listed && t.findPath(ctx):
		return WrongPath
	case failure.Unreachable:
		return Unreachable
	case failure.Status == 429:
		return OtherCause
	case answers(ctx, c):
		return NoTools
	case notFound && t.findKind(ctx):
		return WrongAPI
	case failure.Status < 500 && listed && !known,
		failure.Status < 500 && !listed && id != "" && strings.Contains(failure.Message, id):
		return UnknownModel
	case notFound:
		return WrongPath
	}
	return OtherCause
}

func refusesKey(failure *chat.Error) bool {
	return failure.Status == 401 || (failure.Status == 400 || failure.Status == 403) && aboutKey.MatchString(failure.Message)
}

// findPath looks on the same server, under the usual paths, for one that lists models.
func (t *test) findPath(ctx context.Context) bool {
	if strings.Contains(t.found.URL, "?") {
		return false // an API version goes with its own path
	}
	for _, path := range []string{"/v1", "/api/v1", "/openai/v1"} {
		moved := t.model
		moved.BaseURL = t.baseWith(path)
		if _, err := t.kind.connect(moved, t.access).Models(ctx); err == nil {
			t.workingPath = path
			return true
		}
	}
	return false
}

// baseWith is the endpoint's origin with another path.
func (t *test) baseWith(path string) string {
	address, _ := endpoint.Parse(t.found.URL) // a request has gone there
	return address.Scheme + "://" + address.Host + path
}

// findKind looks for another API that the endpoint answers.
func (t *test) findKind(ctx context.Context) bool {
	for _, kind := range Kinds {
		other := t.model
		if other.API = kind.API; kind.IsEndpoint() && kind.API != t.kind.API && answers(ctx, kind.connect(other, t.access)) {
			t.workingKind = kind
			return true
		}
	}
	return false
}

func answers(ctx context.Context, model chat.Model) bool {
	_, err := tryOnce(ctx, model)
	return err == nil
}

// tryOnce reports whether the model made a call. It hangs up as soon as it knows, to spend few tokens.
func tryOnce(ctx context.Context, model chat.Model, tools ...schema.Function) (called bool, err error) {
	const enough = 2000 // bytes of an answer that is clearly not a call
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	answered := 0
	prompt := &chat.Message{Role: chat.User, Text: "What is the weather in Oslo?"}
	_, err = model.Complete(ctx, chat.Request{Messages: []*chat.Message{prompt}, Tools: tools}, func(progress chat.Progress) {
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
