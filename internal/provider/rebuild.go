package provider

import (
	"context"
	"encoding/json"
	"errors"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

func modelOf(logged chat.ModelInfo) *project.Model {
	return &project.Model{BaseURL: logged.URL, ID: logged.ID, API: logged.API}
}

// Body rebuilds the exact body in which a logged model was sent a request.
func Body(logged chat.ModelInfo, request chat.Request) ([]byte, error) {
	c, err := connect(modelOf(logged), Access{})
	if err != nil {
		return nil, err
	}
	return c.Body(request)
}

// Headers returns those that a logged model's endpoint needs, with "$KEY" in place of the key.
// It learns them from a request that it does not send.
func Headers(logged chat.ModelInfo) (headers map[string]string) {
	look := func(_ context.Context, request fetch.Request) (*fetch.Response, error) {
		headers = request.Header
		return nil, errors.ErrUnsupported
	}
	_, _ = Models(context.Background(), modelOf(logged), Access{APIKey: "$KEY", Fetch: look})
	return headers
}

// Tools returns the member "tools" of a request to the model, exactly as it would be sent.
func Tools(model *project.Model, functions []schema.Function) (json.RawMessage, error) {
	c, err := connect(model, Access{})
	if err != nil {
		return nil, err
	}
	body, err := c.Body(chat.Request{Tools: functions})
	return jsonutil.ParseObject(body).Get("tools"), err
}
