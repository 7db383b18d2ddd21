package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"loupe/core/chat"
	"loupe/core/openai"
	"loupe/internal/project"
)

// ManualReply is what a person who plays the model answers: text, calls, or both.
type ManualReply struct {
	Text  string       `json:"text,omitempty"`
	Calls []ManualCall `json:"calls,omitempty"`
}

// ManualCall has its arguments as JSON text, as a model writes them.
type ManualCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// manualModel shows a person the request that an endpoint would get, and waits for their reply.
type manualModel struct {
	wire   *openai.Client
	access Access
}

func openManual(_ *project.Model, access Access) chat.Model {
	return manualModel{&openai.Client{BaseURL: "https://simulated.invalid/v1", Model: "you"}, access}
}

func (m manualModel) Info() chat.ModelInfo {
	info := m.wire.Info()
	info.Simulated = true
	return info
}

func (m manualModel) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	if m.access.Play == nil {
		return chat.Reply{}, errors.New("there is nobody here to play the model; name an endpoint")
	}
	body, err := m.wire.Body(request)
	if err != nil {
		return chat.Reply{}, err
	}
	answer, err := m.access.Play(ctx, body)
	if err != nil {
		return chat.Reply{}, err
	}
	var given ManualReply
	if err := json.Unmarshal(answer, &given); err != nil {
		return chat.Reply{}, fmt.Errorf("the reply from playModel cannot be read: %w", err)
	}
	reply := chat.Reply{Message: chat.Message{Text: given.Text}, FinishReason: "stop"}
	if given.Text != "" {
		progress(chat.Text(given.Text))
	}
	for _, call := range given.Calls {
		reply.Message.Calls = append(reply.Message.Calls, chat.Call{Name: call.Name, Arguments: call.Arguments})
		reply.FinishReason = "tool_calls"
	}
	return reply, nil
}
