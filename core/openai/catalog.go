package openai

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/core/internal/jsonutil"
)

// Models lists the ids of the endpoint's models, sorted.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	list, err := c.exchange(ctx, "GET", "/models", nil)
	if err != nil {
		return nil, err
	}
	if !list.IsArray() {
		if list = list.Get("data"); !list.Exists() {
			return nil, &Error{Message: "the endpoint's answer is not a list of models; check the base URL"}
		}
	}
	ids := []string{}
	for _, id := range list.Get("#.id").Array() {
		ids = append(ids, id.String())
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Embed returns a vector for each text, from the client's Model.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	answer, err := c.exchange(ctx, "POST", "/embeddings", jsonutil.Must(map[string]any{"model": c.Model, "input": texts}))
	if err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	for position, item := range answer.Get("data").Array() {
		if index := item.Get("index"); index.Exists() {
			position = int(index.Int())
		}
		if position >= 0 && position < len(texts) {
			for _, number := range item.Get("embedding").ForEach {
				vectors[position] = append(vectors[position], float32(number.Num))
			}
		}
	}
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return vector == nil }) {
		return nil, &Error{Message: fmt.Sprintf("the endpoint did not return an embedding for each of the %d texts", len(texts))}
	}
	return vectors, nil
}

// exchange makes one request whose answer is a JSON document.
func (c *Client) exchange(ctx context.Context, method, route string, body []byte) (answer gjson.Result, err error) {
	response, err := c.send(ctx, method, route, body)
	if err != nil {
		return answer, err
	}
	defer response.close()
	if err = response.check(); err == nil {
		answer, err = response.readJSON("")
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Message = c.redact(failure.Message)
	}
	return answer, err
}
