package service

import (
	"context"

	"loupe/core/fetch"
	"loupe/internal/host"
	"loupe/internal/project"
	"loupe/internal/provider"
)

func endpointMethods() Methods {
	return Methods{"models": askEndpoint(provider.Models), "probe": askEndpoint(provider.Test), "opening": (*Service).opening}
}

// access finds the host in the context of each use, since a model may outlive the request that made it.
func (o options) access() provider.Access {
	return provider.Access{
		APIKey: o.APIKey, Headers: o.Headers,
		Fetch: func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
			return host.From(ctx).Fetch(ctx, request)
		},
		Local: func(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
			if h, ok := host.From(ctx).(host.LocalModelHost); ok {
				return h.FetchLocalModel(ctx, request)
			}
			return nil, provider.ErrNoLocalModel
		},
		Play: func(ctx context.Context, body []byte) ([]byte, error) { return host.From(ctx).PlayModel(ctx, body) },
	}
}

// askEndpoint makes a method that needs nothing of the project but its model.
func askEndpoint[T any](ask func(context.Context, *project.Model, provider.Access) (T, error)) func(*Service, context.Context, request) (any, error) {
	return func(_ *Service, ctx context.Context, r request) (any, error) {
		p, diagnostics := project.Parse(r.Project)
		if err := diagnostics.Err(); err != nil {
			return nil, err
		}
		return ask(ctx, p.Model, r.Options.access())
	}
}
