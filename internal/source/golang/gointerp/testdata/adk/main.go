// An agent whose tools are made in each of the usual ways.
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/google/jsonschema-go/jsonschema"
	"google.golang.org/adk/v2/agent"
	"google.golang.org/adk/v2/agent/llmagent"
	"google.golang.org/adk/v2/cmd/launcher"
	"google.golang.org/adk/v2/cmd/launcher/full"
	"google.golang.org/adk/v2/model"
	"google.golang.org/adk/v2/model/gemini"
	"google.golang.org/adk/v2/tool"
	"google.golang.org/adk/v2/tool/functiontool"
	"google.golang.org/genai"
)

const role = "You run a bakery."

type Order struct {
	Bread  string   `json:"bread" jsonschema:"The kind, such as rye."`
	Loaves int      `json:"loaves,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

type Receipt struct {
	Pence int `json:"pence"`
}

func price(_ agent.Context, order Order) (Receipt, error) {
	if order.Bread != "rye" {
		return Receipt{}, errors.New("there is only rye")
	}
	return Receipt{Pence: 250 * order.Loaves}, nil
}

func newTools(ovens int) ([]tool.Tool, error) {
	pricing, err := functiontool.New(functiontool.Config{Name: "price", Description: "Price an order."}, price)
	if err != nil {
		return nil, err
	}
	counting, err := functiontool.New(functiontool.Config{Name: "ovens"}, func(agent.Context, struct{}) (int, error) { return ovens, nil })
	if err != nil {
		return nil, err
	}
	config := functiontool.Config{Name: "bake", Description: "Start baking.", IsLongRunning: true}
	config.InputSchema = &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"bread": {Enum: []any{"rye", "spelt"}}}}
	baking, err := functiontool.New(config, func(_ agent.Context, order map[string]any) (map[string]any, error) { return order, nil })
	return []tool.Tool{pricing, counting, baking}, err
}

func newAgent(ctx context.Context, llm model.LLM) (agent.Agent, error) {
	tools, err := newTools(3)
	if err != nil {
		return nil, err
	}
	return llmagent.New(llmagent.Config{Name: "baker", Model: llm, Instruction: role + " Be brief.", Tools: tools})
}

func main() {
	ctx := context.Background()
	llm, err := gemini.NewModel(ctx, "some-model", &genai.ClientConfig{APIKey: os.Getenv("GOOGLE_API_KEY")})
	if err != nil {
		log.Fatalf("no model: %v", err)
	}
	baker, err := newAgent(ctx, llm)
	if err != nil {
		log.Fatalf("no agent: %v", err)
	}
	if err := full.NewLauncher().Execute(ctx, &launcher.Config{AgentLoader: agent.NewSingleLoader(baker)}, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
