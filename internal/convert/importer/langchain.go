package importer

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// langChainRole finds the role of a message as dumpd, messages_to_dict, model_dump or print writes it.
func langChainRole(given *fields) string {
	class := given.get(classKey).Str
	if path := given.get("id"); path.IsArray() {
		class = path.Get("@reverse.0").Str
	}
	if class == "" && given.has("content", "data") {
		class = given.get("type").Str
	}
	return roles[strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(class, "Chunk"), "Message"))]
}

func isLangChain(given *fields) bool { return !given.has("role") && langChainRole(given) != "" }

func (c *conversation) readLangChain(given *fields) {
	role := langChainRole(given)
	if inner := given.take("kwargs", "data"); inner.IsObject() {
		given = fieldsOf(inner)
	}
	further := fieldsOf(given.take("additional_kwargs"))
	// The calls as the provider sent them count only where LangChain has not parsed them.
	calls := append(given.take("tool_calls").Array(), given.take("invalid_tool_calls").Array()...)
	if raw := further.take("tool_calls"); len(calls) == 0 {
		calls = raw.Array()
	}
	var list []string
	for _, asked := range calls {
		list = append(list, asked.Raw)
	}
	if given.get("status").Str == "success" {
		given.skip("status")
	}
	if !given.get("example").Bool() {
		given.skip("example")
	}
	if given.has("id") { // its own, which readMessage must not take for that of a call
		given.skip("id")
		c.dropped.add("a message's id")
	}
	given.left = append(given.left, field{"role", gjson.Result{Type: gjson.String, Str: role}}, field{"tool_calls", gjson.Parse("[" + strings.Join(list, ",") + "]")})
	given.left = append(given.left, further.left...)
	c.readMessage(given)
}

// withInvocation adds to a LangSmith run's inputs the settings and tools that its "extra" holds.
func withInvocation(inputs, extra gjson.Result) gjson.Result {
	body := jsonutil.ParseObject([]byte(inputs.Raw))
	settings := fieldsOf(extra.Get("invocation_params"))
	model := cmp.Or(settings.take("model").Str, settings.take("model_name").Str)
	settings.skip("_type", "model_name", "stream")
	for _, member := range append(settings.rest(), object("model_name", model)...) {
		if body.Get(member.Key) == nil {
			body = append(body, member)
		}
	}
	return gjson.ParseBytes(body.JSON())
}
