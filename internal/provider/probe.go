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
	CutStream    Cause = "cut_stream"
	OtherCause   Cause = "other"
)

// Probe is the outcome of a test of an endpoint.
type Probe struct {
	Cause   Cause  `json:"cause"`
	Summary string `json:"summary"`
	// Fix says what to do, and may lead up to a Command or value to copy.
	Fix     string `json:"fix,omitempty"`
	Command string `json:"command,omitempty"`
	// URL is where the test went, and Evidence is how it failed, or what had to be changed.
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
	// forTools says that the chosen API is served, and refuses only the request.
	forTools bool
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
	called, err := tryOnce(ctx, c, &t.found.Evidence, probeTool)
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
	case failure.Cut:
		return CutStream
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
	case t.findKind(ctx, t.suggested(failure), probeTool):
		t.forTools = !notFound
		return WrongAPI
	case answers(ctx, c):
		return NoTools
	case notFound && t.findKind(ctx, Kinds):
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

// suggested are the kinds that the service's preset has, or that its refusal names.
func (t *test) suggested(refusal *chat.Error) []Kind {
	return slices.DeleteFunc(slices.Clone(Kinds), func(kind Kind) bool {
		named := strings.Contains(refusal.Message, "/"+kind.API) || strings.Contains(refusal.Message, kind.Label+" API")
		return !named && kind.API != endpoint.ServiceAt(t.model.BaseURL).API
	})
}

// findKind looks among the kinds for another API that the endpoint answers.
func (t *test) findKind(ctx context.Context, kinds []Kind, tools ...schema.Function) bool {
	for _, kind := range kinds {
		other := t.model
		if other.API = kind.API; kind.IsEndpoint() && kind.API != t.kind.API && answers(ctx, kind.connect(other, t.access), tools...) {
			t.workingKind = kind
			return true
		}
	}
	return false
}

func answers(ctx context.Context, model chat.Model, tools ...schema.Function) bool {
	_, err := tryOnce(ctx, model, new(string), tools...)
	return err == nil
}

// tryOnce reports whether the model made a call, and sets changed to the notice of any change that
// the request needed. It reads the reply to its end, where a cut shows, unless that would spend many tokens.
func tryOnce(ctx context.Context, model chat.Model, changed *string, tools ...schema.Function) (called bool, err error) {
	const enough = 2000 // bytes
	listening, hangUp := context.WithCancel(ctx)
	defer hangUp()
	prompt, answered := &chat.Message{Role: chat.User, Text: "What is the weather in Oslo?"}, 0
	if tools == nil {
		prompt.Text = "Say only OK."
	}
	_, err = model.Complete(listening, chat.Request{Messages: []*chat.Message{prompt}, Tools: tools}, func(progress chat.Progress) {
		switch progress := progress.(type) {
		case chat.CallPiece:
			called, answered = true, answered+len(progress.Arguments)
		case chat.Text:
			answered += len(progress)
		case chat.Notice:
			if progress.Changed != nil {
				*changed = progress.Message
			}
		}
		if answered > enough {
			hangUp()
		}
	})
	if answered > enough {
		return called, nil
	}
	return called, err
}
