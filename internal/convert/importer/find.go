package importer

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth bounds the search for requests inside envelopes and lists.
const maxDepth = 12

// request is a body that was found, with what its envelopes say of it.
type request struct {
	address
	body, response gjson.Result
	// id is that of a batch's line, and name what the log calls it.
	id, name string
	isSpan   bool
}

// finder looks for requests in whatever holds them: a HAR file, a batch, a trace or someone's own log.
type finder struct {
	requests []*request
	byID     map[string]*request
	// others are the outermost objects that hold no request, and may be tools.
	others     []gjson.Result
	passedOver int
	notes      notes
	schemas    schemas
}

// responseKeys are those under which logs keep the response beside its request.
var responseKeys = []string{"response", "response_body", "outputs", "output", "completion", "reply"}

func (f *finder) search(text string) error {
	values, to, err := readText(text)
	f.byID = map[string]*request{}
	f.inList(values, request{address: to}, 0, true)
	return err
}

func (f *finder) inList(items []gjson.Result, around request, depth int, outermost bool) {
	if areMessages(items) {
		raws := make([]string, len(items))
		for i, item := range items {
			raws[i] = item.Raw
		}
		f.add(around, gjson.Parse(`{"messages":[`+strings.Join(raws, ",")+`]}`))
		return
	}
	for _, item := range items {
		f.in(item, around, depth+1, outermost)
	}
}

func (f *finder) in(value gjson.Result, around request, depth int, outermost bool) {
	if value = embedded(value); depth > maxDepth || value.Type != gjson.JSON {
		return
	} else if value.IsArray() {
		f.inList(value.Array(), around, depth, outermost)
		return
	}
	members := fieldsOf(value)
	around.id = cmp.Or(members.get("custom_id", "recordId").Str, around.id)
	switch asked := f.unanswered(around.id); {
	case isSpan(members):
		around.isSpan, around.name = true, members.get("name").Str
		f.add(around, value)
	case isRequest(members):
		f.add(around, value)
	case members.has("jsonrpc") && members.has("error"):
		f.notes.add("The MCP server answered with the error %d.", members.get("error").Get("code").Int())
	case outermost && asked != nil && isResponse(members):
		asked.response = value
	default:
		before := len(f.requests)
		if !isTool(members) {
			f.inEnvelope(members, around, depth)
		}
		if outermost && len(f.requests) == before {
			if f.passedOver++; !members.has("jsonrpc", "model") {
				f.others = append(f.others, value)
			}
		}
	}
}

func (f *finder) inEnvelope(members *fields, around request, depth int) {
	around.take(members)
	around.name = cmp.Or(members.get("modelId", "model").Str, around.name)
	response := members.take(responseKeys...)
	if response.Exists() {
		around.response = response
	}
	before, extra := len(f.requests), members.take("extra")
	for _, member := range members.left {
		f.in(member.value, around, depth+1, false)
	}
	switch found := f.requests[before:]; {
	case len(found) == 0 && response.Get("messages").Exists(): // a graph's state, which holds the whole conversation
		f.in(response, request{}, depth+1, false)
	case len(found) == 1 && extra.Exists():
		found[0].body = withInvocation(found[0].body, extra)
	}
}

func (f *finder) add(r request, body gjson.Result) {
	if r.body = body; !otherRoutes.MatchString(r.url) {
		f.requests, f.byID[r.id] = append(f.requests, &r), &r
	}
}

// unanswered returns the last request of that id, unless it has its response.
func (f *finder) unanswered(id string) *request {
	if r := f.byID[id]; r != nil && !r.response.Exists() {
		return r
	}
	return nil
}

func isRequest(body *fields) bool {
	input := body.get("input")
	switch {
	case body.get("type").Str == "namespace", body.get("object").Str == "response":
		return false
	case body.get("tools", "functions").IsArray() && !body.has("request", "body"), body.get("toolConfig").Get("tools").IsArray():
		return true
	case input.Type == gjson.String:
		return body.has("model", "instructions") && !embedded(input).IsObject()
	}
	return body.has("model") && body.has("contents") || slices.ContainsFunc([]string{"messages", "contents", "input"}, func(key string) bool {
		return isMessage(embedded(body.get(key)).Get("0")) || key == "contents" && isMessage(body.get(key))
	})
}

func isResponse(value *fields) bool {
	return value.has("choices", "candidates", "stop_reason", "generations") || value.get("object").Str == "response" ||
		value.has("response", "error") && !value.has("request", "body")
}

// areMessages is true of a conversation, even if some of its entries are amiss.
func areMessages(items []gjson.Result) bool {
	return len(items) > 0 && (isMessage(items[0]) || len(items) > 2 && isMessage(items[1]) && isMessage(items[2]))
}

// unwrap returns the body of a response, out of a HAR entry's, a batch's or Bedrock's envelope.
func unwrap(response gjson.Result) gjson.Result {
	for range maxDepth {
		members := fieldsOf(embedded(response))
		inner := members.get("response", "body", "outputBodyJson")
		if content := members.get("content"); content.IsObject() && members.has("status") {
			if inner = content.Get("text"); content.Get("encoding").Str == "base64" {
				decoded, _ := base64.StdEncoding.DecodeString(inner.Str) // what is not base64 is then no reply either
				inner = gjson.Parse(string(gjson.AppendJSONString(nil, string(decoded))))
			}
		}
		if !inner.Exists() {
			break
		}
		response = inner
	}
	return embedded(response)
}
