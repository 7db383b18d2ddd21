package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing/fstest"

	"github.com/tidwall/gjson"

	"loupe/core/agent"
	"loupe/core/knowledge"
	"loupe/core/openai"
	"loupe/core/tool"
	"loupe/tools/calculator"
)

// endpoint stands in for a model. It calls the first tool with these arguments,
// and then repeats the result.
func endpoint(arguments string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		name, last := gjson.GetBytes(body, "tools.0.function.name").Str, gjson.GetBytes(body, "messages.@reverse.0")
		delta := fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"call_1","function":{"name":%q,"arguments":%q}}]}`, name, arguments)
		if last.Get("role").Str == "tool" {
			delta = fmt.Sprintf(`{"content":%q}`, "I got: "+last.Get("content").Str)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":%s,\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n", delta)
	}))
}

type ForecastArgs struct {
	City string `json:"city" jsonschema:"description=Name of the city"`
	Unit string `json:"unit" jsonschema:"enum=C,enum=F,default=C"`
}

func Forecast(args ForecastArgs) (string, error) {
	return fmt.Sprintf("21°%s in %s", args.Unit, args.City), nil
}

var forecast = tool.Must(tool.New("forecast", "Tell today's weather.", Forecast))

var ctx = context.Background()

func Example() {
	server := endpoint(`{"city":"Oslo"}`)
	defer server.Close()

	a := &agent.Agent{
		Model: &openai.Client{BaseURL: server.URL, Model: "some-model"},
		Tools: []tool.Provider{forecast},
	}
	result, err := a.Run(ctx, agent.Input{Prompt: "Is it warm in Oslo?"})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Content)
	// Output: I got: 21°C in Oslo
}

func ExampleAgent_Stream() {
	server := endpoint(`{"city":"Oslo"}`)
	defer server.Close()
	a := &agent.Agent{Model: &openai.Client{BaseURL: server.URL, Model: "some-model"}, Tools: []tool.Provider{forecast}}

	for event, err := range a.Stream(ctx, agent.Input{Prompt: "Is it warm in Oslo?"}) {
		if err != nil {
			panic(err)
		}
		switch event := event.(type) {
		case *agent.ToolCallStarted:
			fmt.Println(event.Name, event.ArgumentsJSON)
		case *agent.RunContent:
			fmt.Print(event.Text)
		}
	}
	// Output:
	// forecast {"city":"Oslo"}
	// I got: 21°C in Oslo
}

func ExamplePrint() {
	server := endpoint(`{"a":2,"b":10}`)
	defer server.Close()
	a := &agent.Agent{Model: &openai.Client{BaseURL: server.URL, Model: "some-model"}}

	kit := calculator.New()
	kit.IncludeTools = []string{"exponentiate", "square_root"}
	a.Tools = append(a.Tools, kit)

	if _, err := agent.Print(os.Stdout, a.Stream(ctx, agent.Input{Prompt: "What is 2^10?"})); err != nil {
		panic(err)
	}
	// Output:
	// > What is 2^10?
	// • exponentiate {"a":2,"b":10}
	//   exponentiate → 1024
	// I got: 1024
}

func Example_followUp() {
	server := endpoint(`{"item":"tea"}`)
	defer server.Close()
	a := &agent.Agent{Model: &openai.Client{BaseURL: server.URL, Model: "some-model"}}

	buy := tool.Must(tool.New("buy", `Put something in the cart.

		Args:
			item: What to buy.`,
		func(run *tool.RunContext, item string) []any {
			cart, _ := run.SessionState["cart"].([]any)
			cart = append(cart, item)
			run.SessionState["cart"] = cart
			return cart
		}, "item"))
	a.Tools = append(a.Tools, buy)

	var history agent.Log
	for _, prompt := range []string{"Buy tea.", "One more."} {
		result, err := a.Run(ctx, agent.Input{Prompt: prompt, History: history})
		if err != nil {
			panic(err)
		}
		history = append(history, result.Log...)
		fmt.Println(result.Content)
	}
	// Output:
	// I got: ["tea"]
	// I got: ["tea","tea"]
}

func ExampleAgent_Resume() {
	server := endpoint(`{"city":"Oslo"}`)
	defer server.Close()
	a := &agent.Agent{Model: &openai.Client{BaseURL: server.URL, Model: "some-model"}}

	guarded := forecast
	guarded.RequiresConfirmation = true
	a.Tools = []tool.Provider{guarded}
	paused, err := a.Run(ctx, agent.Input{Prompt: "Is it warm in Oslo?"})
	if err != nil {
		panic(err)
	}
	saved, err := json.Marshal(paused.Log)
	if err != nil {
		panic(err)
	}

	// Later, in this process or another:
	var events agent.Log
	if err := json.Unmarshal(saved, &events); err != nil {
		panic(err)
	}
	decisions := map[string]agent.Decision{paused.Pending[0].CallID: {Approve: new(true)}}
	result, err := agent.Collect(a.Resume(ctx, events, decisions))
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Content)
	// Output: I got: 21°C in Oslo
}

func Example_hooks() {
	a := &agent.Agent{Tools: []tool.Provider{forecast}}

	a.ToolHooks = []tool.Wrapper{func(_ context.Context, call *tool.Call, next tool.Next) (any, error) {
		if call.Arguments["city"] == "Springfield" {
			return nil, tool.Retry("say which Springfield")
		}
		return next(call.Arguments)
	}}

	outcome, _, err := a.Call(ctx, agent.Input{}, "forecast", `{"city":"Springfield"}`)
	if err != nil {
		panic(err)
	}
	fmt.Println(outcome.Text())
	// Output: Try again: say which Springfield
}

func Example_factory() {
	a := &agent.Agent{}

	a.Tools = append(a.Tools, &tool.Factory{
		Make: func(_ context.Context, run *tool.RunContext) (tool.Provider, error) {
			if run.UserID == "ann" {
				return tool.List{forecast, calculator.New()}, nil
			}
			return forecast, nil
		},
	})

	for _, user := range []string{"ann", "bob"} {
		offers, _, err := a.Offers(ctx, agent.Input{UserID: user})
		if err != nil {
			panic(err)
		}
		fmt.Println(user, len(offers))
	}
	// Output:
	// ann 9
	// bob 1
}

func Example_knowledge() {
	files := fstest.MapFS{"handbook/refunds.md": {Data: []byte("Refunds take five days.")}}
	a := &agent.Agent{}

	handbook := knowledge.Base{Files: files, Paths: []string{"handbook"}, Cache: &knowledge.Cache{}}
	a.Tools = append(a.Tools, handbook)

	passages, err := handbook.Search(ctx, "refund")
	if err != nil {
		panic(err)
	}
	fmt.Println(passages[0].Source, passages[0].Line, passages[0].Text)
	// Output: handbook/refunds.md 1 Refunds take five days.
}

func Example_team() {
	leaderServer, memberServer := endpoint(`{"member_id":"weather-desk","task":"Check Oslo."}`), endpoint(`{"city":"Oslo"}`)
	defer leaderServer.Close()
	defer memberServer.Close()
	large, small := &openai.Client{BaseURL: leaderServer.URL, Model: "large"}, &openai.Client{BaseURL: memberServer.URL, Model: "small"}

	leader := &agent.Agent{Model: large, Members: []*agent.Agent{
		{Name: "Weather Desk", Role: "Knows the weather", Model: small, Tools: []tool.Provider{forecast}},
	}}

	if _, err := agent.Print(os.Stdout, leader.Stream(ctx, agent.Input{Prompt: "Is it warm in Oslo?"})); err != nil {
		panic(err)
	}
	// Output:
	// > Is it warm in Oslo?
	// • delegate_task_to_member {"member_id":"weather-desk","task":"Check Oslo."}
	//     > Check Oslo.
	//     • forecast {"city":"Oslo"}
	//       forecast → 21°C in Oslo
	//     I got: 21°C in Oslo
	//   delegate_task_to_member → I got: 21°C in Oslo
	// I got: I got: 21°C in Oslo
}
