package service

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
	"loupe/internal/jsonutil"
	"loupe/internal/lint"
	"loupe/internal/lint/sourcemap"
	"loupe/internal/provider"
)

// ProviderView is the project's tools as one provider would get them.
type ProviderView struct {
	Title string `json:"title"`
	// InUse says that the project's model is at this provider.
	InUse bool `json:"in_use"`
	// Tools has an entry for each of describe's details that can be sent.
	Tools []ProviderTool `json:"tools"`
}

// ProviderTool is one tool as a provider would get it.
type ProviderTool struct {
	Name   string `json:"name"`
	Member string `json:"member,omitempty"`
	// JSON is its entry in the request's tools, into which the marks point.
	JSON  string      `json:"json"`
	Marks []lint.Mark `json:"marks"`
}

// providers sends nothing: each provider's own code writes a request, and lint's rules mark it.
func (s *Service) providers(ctx context.Context, r request) (any, error) {
	b := s.read(r, describing)
	details := b.describe(ctx).Details
	views := make([]ProviderView, len(lint.Providers))
	for i, p := range lint.Providers {
		views[i] = ProviderView{Title: p.Title, InUse: p.Serves(b.project.Model), Tools: []ProviderTool{}}
	}
	for _, detail := range details {
		if detail.faulty {
			continue
		}
		for i, marks := range lint.Marks(detail.function) {
			sent, err := provider.Tools(lint.Providers[i].Model(), []schema.Function{detail.function})
			if err != nil {
				return nil, err
			}
			entry := gjson.GetBytes(sent, "0")
			views[i].Tools = append(views[i].Tools, ProviderTool{detail.Name, detail.Member, entry.Raw, pointingInto(entry, detail.function, marks)})
		}
	}
	return views, nil
}

// pointingInto moves marks from a function to a provider's entry for it, which has its own keys and wrapping.
func pointingInto(entry gjson.Result, function schema.Function, marks []lint.Mark) []lint.Mark {
	moved := append([]lint.Mark{}, marks...)
	own := jsonutil.ParseObject(jsonutil.Must(function))
	for i, mark := range moved {
		key, _, _ := strings.Cut(mark.Pointer[1:], "/")
		if moved[i].Pointer = pointerTo(jsonutil.Member{Key: key, Value: own.Get(key)}, entry); moved[i].Pointer != "" {
			moved[i].Pointer += mark.Pointer[1+len(key):]
		}
	}
	return moved
}

// pointerTo finds a member of the function in an entry, or returns "". The parameters go by many keys.
func pointerTo(wanted jsonutil.Member, within gjson.Result) string {
	if within.Type != gjson.JSON {
		return ""
	}
	for key, value := range within.ForEach {
		if (key.Str == wanted.Key || value.IsObject()) && gjson.Get(value.Raw, "@ugly").Raw == string(wanted.Value) {
			return sourcemap.Pointer("", key.String())
		}
	}
	for key, value := range within.ForEach {
		if inner := pointerTo(wanted, value); inner != "" {
			return sourcemap.Pointer("", key.String()) + inner
		}
	}
	return ""
}
