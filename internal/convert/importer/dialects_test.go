package importer

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loupe/core/chat"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/provider"
)

// sentTo returns the body in which a model is sent an imported project.
func sentTo(t *testing.T, model *project.Model, p project.Project) gjson.Result {
	t.Helper()
	client, err := provider.New(model, provider.Access{})
	if err != nil {
		t.Fatal(err)
	}
	request := chat.Request{System: p.Agent.Instructions[0], Settings: chat.Settings{
		MaxOutputTokens: p.Agent.MaxTokens, ToolChoice: string(p.Agent.ToolChoice), ExtraBody: p.Agent.ExtraBody,
	}}
	if err := json.Unmarshal(jsonutil.Must(p.ImportedTools), &request.Tools); err != nil {
		t.Fatal(err)
	}
	_, request.Messages, _ = p.Messages.ReadFor(client.Info())
	body, err := provider.Body(client.Info(), request)
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(body)
}

func TestWhatAnSDKSentIsSentAgainInItsOwnDialect(t *testing.T) {
	for _, api := range []string{"anthropic", "gemini"} {
		data, err := os.ReadFile("../../provider/testdata/sdk/" + api + ".json")
		if err != nil {
			t.Fatal(err)
		}
		log := func(exchange gjson.Result) Conversation {
			return only(t, fmt.Sprintf(`{"url":"https://h.test%s","body":%s,"response":%s}`, exchange.Get("path").Str, exchange.Get("request").Raw, exchange.Get("response").Raw))
		}
		first, second := gjson.GetBytes(data, "exchanges.0"), gjson.GetBytes(data, "exchanges.1")
		p := log(second).Project
		if p.Model.API != api || p.Model.ID != "m" {
			t.Errorf("the model is %+v", p.Model)
		}
		expectJSON(t, sentTo(t, p.Model, p).Value(), second.Get("request").Raw)
		streamed := strings.ReplaceAll(string(log(first).Reply[0]), `: \"`, `:\"`) // the SDK spaces arguments anew
		expectJSON(t, p.Messages[1], streamed)
		if other := sentTo(t, &project.Model{BaseURL: "h.test"}, p).Raw; strings.Contains(other, chat.NativeKey) {
			t.Errorf("Chat Completions is sent %s", other)
		}
	}
}

func TestTheURLDecidesTheAPIAndElseTheForm(t *testing.T) {
	const messages = `{"model":"m","system":"S","thinking":{"type":"adaptive"},"messages":[` + prompting + `]}`
	for text, want := range map[string]string{
		messages: `{"base_url":"","id":"m","api":"anthropic"}`,
		"curl https://h.test/v1/chat/completions -d '" + messages + "'": `{"base_url":"https://h.test/v1","id":"m"}`,
		`{"model":"m","contents":[{"parts":[{"text":"Hi"}]}]}`:          `{"base_url":"","id":"m","api":"gemini"}`,
	} {
		expectJSON(t, only(t, text).Project.Model, want)
	}
	expectJSON(t, only(t, messages).Project.Agent.ExtraBody, `{"thinking":{"type":"adaptive"}}`)
}
