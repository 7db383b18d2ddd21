package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/secret"
)

// Conversation is one request of a log.
type Conversation struct {
	// Title tells it from the log's others.
	Title string `json:"title"`
	// Project sends the request when it is run. Its model has no base URL if the log names none.
	Project project.Project `json:"project"`
	// Reply is what the model answered, if that was logged.
	Reply project.Messages `json:"reply,omitempty"`
	// Notes name what was dropped or changed.
	Notes    []string  `json:"notes"`
	Problems []Problem `json:"problems"`
}

// The forms in which requests are made.
const (
	chatForm      = "Chat Completions"
	responsesForm = "Responses"
	anthropicForm = "Anthropic Messages"
	geminiForm    = "Gemini"
	bedrockForm   = "Bedrock Converse"
)

// formAPIs are the APIs that send a form as it is, beside the default.
var formAPIs = map[string]string{responsesForm: "responses", anthropicForm: "anthropic", geminiForm: "gemini"}

// conversation is what the reader of any form fills in.
type conversation struct {
	name, form string
	model      project.Model
	agent      project.Agent
	tools      toolList
	system     []string
	messages   []*message
	// asked is how many of the messages were sent. The rest are the reply.
	asked int
	// refusal is the error with which the endpoint answered.
	refusal string

	// number is that of the log's message which is being read, from 1.
	number int
	// reasoning holds the Responses items that wait for the item which they lead up to.
	reasoning []json.RawMessage

	keyDropped                   bool
	notes, addressNotes, dropped notes
}

// read masks the keys first, so that no reader ever sees one.
func (f *finder) read(r *request) *conversation {
	c := &conversation{name: cmp.Or(r.id, r.name), tools: toolList{schemas: &f.schemas}}
	to, body, response := r.address, fieldsOf(r.body), unwrap(r.response)
	to.take(body)
	if to.url != "" {
		c.model = to.model(&c.addressNotes)
	}
	keys := slices.Concat(to.keys, secret.In(r.body), secret.In(response), secret.In(gjson.Result{Str: c.model.BaseURL})).Distinctive()
	if c.keyDropped = len(to.keys)+len(keys) > 0; len(keys) > 0 {
		mask := func(raw string) gjson.Result { return gjson.ParseBytes(keys.Mask([]byte(raw))) }
		body, response, c.model.BaseURL = fieldsOf(mask(r.body.Raw)), mask(response.Raw), mask(string(jsonutil.Must(c.model.BaseURL))).Str
		new(address).take(body)
	}
	for _, name := range to.headers {
		c.dropped.add("the header %.40s", name)
	}
	if r.isSpan {
		response = c.readSpan(body)
	} else {
		// A log's own record has the response, and more that was never sent, among the request's fields.
		isRecord := body.has(responseKeys...) || body.has("choices")
		if choices := body.take("choices"); choices.Exists() {
			response = gjson.ParseBytes(object("choices", choices).JSON())
		} else if isRecord {
			response = unwrap(body.take(responseKeys...))
		}
		c.model.ID = cmp.Or(c.model.ID, r.name)
		c.readRequest(body, to.url, !isRecord && (to.url != "" || body.has("model")))
	}
	if c.model.BaseURL == "" || to.baseOnly || c.form == responsesForm {
		c.model.API = formAPIs[c.form]
	}
	c.asked = len(c.messages)
	c.readResponse(response)
	// What names no model is a transcript, and its last answer was no part of a request.
	if c.asked > 1 && c.asked == len(c.messages) && c.model.ID == "" && c.refusal == "" && c.messages[c.asked-1].role == "assistant" {
		c.asked--
	}
	c.pairCalls()
	return c
}

// readRequest reads a body in whichever form it has. AsSent says that all of its fields went to the endpoint.
func (c *conversation) readRequest(body *fields, url string, asSent bool) {
	if id := body.take("model", "modelId", "model_name").Str; !strings.HasPrefix(id, "$") { // a shell's variable
		c.model.ID = cmp.Or(id, c.model.ID)
	}
	for _, key := range []string{"system", "instructions", "systemInstruction"} {
		c.readSystem(body.get(key))
	}
	switch {
	case body.has("contents"):
		c.form = geminiForm
	case body.has("input") && !body.has("messages"):
		c.form = responsesForm
	case body.has("inferenceConfig", "toolConfig", "additionalModelRequestFields"):
		c.form = bedrockForm
	case isAnthropic(body, url):
		c.form = anthropicForm
	}
	body.skip("system", "instructions", "systemInstruction", classKey)
	c.readMessages(embedded(body.take("messages", "contents", "input")))
	c.tools.readAll(body.take("tools"))
	c.tools.readAll(body.take("functions"))
	if body.take("nextCursor").Str != "" {
		c.tools.notes.add("The server lists its tools in pages. Paste every page, one after another, to import them all.")
	}
	if stream := body.take("stream"); stream.Type == gjson.False {
		c.notes.add("The request has stream set to false, and Loupe always streams.")
	}
	switch c.form {
	case geminiForm:
		c.readGeminiSettings(body)
	case bedrockForm:
		c.readBedrockSettings(body)
	case anthropicForm:
		c.readAnthropicSettings(body)
	default:
		c.readOpenAISettings(body, asSent)
	}
	c.drop("", body)
}

// drop names the fields that no reader took.
func (c *conversation) drop(within string, f *fields) {
	f.skip(classKey)
	for _, member := range f.rest() {
		c.dropped.add("%s%.60s", within, member.Key)
	}
}

// send has a field added to each request, if there is a value.
func (c *conversation) send(name string, value gjson.Result) {
	if c.agent.ExtraBody == nil {
		c.agent.ExtraBody = map[string]json.RawMessage{}
	}
	if value.Exists() {
		c.agent.ExtraBody[name] = json.RawMessage(value.Raw)
	}
}

// readSampling takes the settings that every form has, under any of their names.
func (c *conversation) readSampling(settings *fields) {
	// Some logs have every setting as text.
	if given := gjson.Parse(settings.get("temperature").String()); given.Type == gjson.Number && gjson.Valid(given.Raw) && given.Num >= 0 && !math.IsInf(given.Num, 0) {
		c.agent.Temperature = &given.Num
		settings.skip("temperature")
	}
	if limit := []string{"max_tokens", "max_output_tokens"}; settings.get(limit...).Int() > 0 {
		c.agent.MaxTokens = int(settings.take(limit...).Int())
	}
	for _, name := range []string{"top_p", "top_k", "seed", "presence_penalty", "frequency_penalty"} {
		c.send(name, settings.take(name))
	}
	c.send("stop", settings.take("stop", "stop_sequences"))
}

// sendOutputSchema asks for an answer that fits a JSON Schema.
func (c *conversation) sendOutputSchema(schema gjson.Result) {
	if schema.IsObject() {
		c.send("response_format", gjson.ParseBytes(object("type", "json_schema", "json_schema", object("name", "response", "schema", schema)).JSON()))
	}
}

func (c *conversation) lastPrompt() string {
	for _, m := range slices.Backward(c.messages) {
		if m.role == "user" && len(m.texts) > 0 {
			return paragraphs(m.texts)
		}
	}
	return ""
}

func paragraphs(texts []string) string { return strings.Join(texts, "\n\n") }

func (c *conversation) finish() Conversation {
	p := project.Project{Version: project.Version, Agent: &c.agent, ImportedTools: c.tools.forProject()}
	if len(c.system) > 0 {
		c.agent.Instructions = project.Strings{paragraphs(c.system)}
	}
	if c.model.ID != "" || c.model.BaseURL != "" {
		p.Model = &c.model
	}
	var messages project.Messages
	for _, m := range c.messages {
		messages = append(messages, m.encode())
	}
	p.Messages = messages[:c.asked]
	title := fmt.Sprintf("%.80s", strings.Join(strings.Fields(fmt.Sprintf("%.200s", c.lastPrompt())), " "))
	if c.name != "" && c.name != c.model.ID {
		title = fmt.Sprintf("%.40s: %s", c.name, title)
	}
	return Conversation{cmp.Or(title, "A conversation"), p, messages[c.asked:], c.allNotes(), c.problems()}
}

func (c *conversation) allNotes() []string {
	all := notes{}
	if c.keyDropped {
		all.add("The log's keys were dropped, and are stored nowhere.")
	}
	if c.form != "" && c.form != chatForm && c.model.API == "" {
		all.add("The request is in the form of %s, and is sent as Chat Completions.", c.form)
	}
	if len(c.system) > 1 {
		all.add("The parts of the system text were joined.")
	}
	switch count := len(c.tools.list); {
	case count == 0:
		all.add("The log defines no tools, so none are offered.")
	case count > maxTools:
		all.add("There are more tools than the limit of %d, and the rest were skipped.", maxTools)
	}
	if len(c.dropped) > 0 {
		all.add("Not kept: %s.", strings.Join(c.dropped, ", "))
	}
	return append(all, slices.Concat(c.notes, c.tools.notes, c.addressNotes)...) // a list, even if empty
}
