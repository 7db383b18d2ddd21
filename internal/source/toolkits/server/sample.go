package server

import (
	"context"
	"encoding/json"
	"io"

	"loupe/core/fetch"
	"loupe/internal/runner/protocol"
	"loupe/tools/sample"
)

// sampleResponse answers a request of the user's code from the sample data.
func sampleResponse(ctx context.Context, encoded json.RawMessage) (*protocol.Response, error) {
	var request protocol.Request
	if err := json.Unmarshal(encoded, &request); err != nil {
		return nil, err
	}
	response, err := sample.Fetch(ctx, fetch.Request{Method: request.Method, URL: request.URL})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return &protocol.Response{Status: response.Status, Header: response.Header, Body: body}, err
}
