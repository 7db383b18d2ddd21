package experiment

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

// The Berkeley Function Calling Leaderboard has a file of questions, each with its
// own functions, and a file of possible answers. An id ties a line of one to the other.

func isBenchmark(line gjson.Result) bool {
	return line.Get("id").Exists() && (line.Get("question").IsArray() || line.Get("ground_truth").IsArray())
}

// readBenchmark adds a question to the cases, or gives one of them its answer.
func readBenchmark(line gjson.Result, cases []project.Case) ([]project.Case, error) {
	id := line.Get("id").String()
	at := slices.IndexFunc(cases, func(c project.Case) bool { return c.ID == id })
	if strings.Contains(id, "java") {
		return nil, errors.New("is of BFCL's Java or JavaScript set, whose arguments are source code")
	}
	if line.Get("question").Exists() && at < 0 {
		c, err := benchmarkQuestion(id, line)
		if err != nil {
			return nil, err
		}
		at, cases = len(cases), append(cases, c)
	}
	truth := line.Get("ground_truth")
	if !truth.Exists() {
		return cases, nil
	} else if at < 0 {
		return nil, fmt.Errorf("answers BFCL's question %s, which is not among the cases; import the file of questions first", id)
	}
	c := &cases[at]
	c.Unanswered, c.ExpectedCall, c.Calls = false, project.ExpectedCall{}, nil
	for _, call := range truth.Array() {
		if !call.IsObject() {
			return nil, errors.New("has an answer that is not a function with its possible arguments")
		}
		for name, possible := range call.ForEach {
			c.Calls = append(c.Calls, benchmarkCall(c.Tools, benchmarkName(name.Str), possible))
		}
	}
	return cases, nil
}

// benchmarkName has no dots, which most endpoints refuse.
func benchmarkName(name string) string { return strings.ReplaceAll(name, ".", "_") }

func benchmarkQuestion(id string, line gjson.Result) (project.Case, error) {
	c, turns := project.Case{ID: id}, line.Get("question").Array()
	if len(turns) != 1 || !line.Get("function").Exists() {
		return c, errors.New("is of a BFCL set with several turns, which needs BFCL's own programs")
	}
	for _, message := range turns[0].Array() {
		c.Messages = append(c.Messages, json.RawMessage(message.Raw))
	}
	if last := turns[0].Get("@reverse.0"); last.Get("role").Str == "user" && last.Get("content").Str != "" {
		c.Prompt, c.Messages = last.Get("content").Str, c.Messages[:len(c.Messages)-1]
	}
	for _, function := range line.Get("function").Array() {
		c.Tools = append(c.Tools, project.ImportedTool{
			Name: benchmarkName(function.Get("name").Str), Description: function.Get("description").Str,
			Parameters: jsonutil.Must(string(benchmarkSchema(function.Get("parameters")))),
		})
	}
	switch {
	case strings.Contains(id, "irrelevance"):
	case strings.Contains(id, "relevance") && c.Tools != nil: // any call is right
		c.Tool, c.OtherCalls = c.Tools[0].Name, true
		for _, t := range c.Tools[1:] {
			c.Alternatives = append(c.Alternatives, []project.ExpectedCall{{Tool: t.Name}})
		}
	default:
		c.Unanswered = true
	}
	return c, nil
}

// benchmarkSchema puts JSON Schema's types in place of Python's.
func benchmarkSchema(node gjson.Result) json.RawMessage {
	converted := jsonutil.ParseObject([]byte(node.Raw))
	if kind, ok := map[string]string{"dict": "object", "float": "number", "tuple": "array", "any": "string"}[node.Get("type").Str]; ok {
		converted.Set("type", jsonutil.Must(kind))
	}
	if items := node.Get("items"); items.IsObject() {
		converted.Set("items", benchmarkSchema(items))
	}
	if given := node.Get("properties"); given.IsObject() {
		var properties jsonutil.Object
		for name, property := range given.ForEach {
			properties.Set(name.Str, benchmarkSchema(property))
		}
		converted.Set("properties", properties.JSON())
	}
	return converted.JSON()
}

type object = map[string]any

func benchmarkCall(tools []project.ImportedTool, name string, possible gjson.Result) project.ExpectedCall {
	wanted := benchmarkFields(possible)
	if at := slices.IndexFunc(tools, func(t project.ImportedTool) bool { return t.Name == name }); at >= 0 {
		parameters, _ := tools[at].Schema() // a fault is named when the case is reviewed
		for key := range gjson.GetBytes(parameters, "properties").ForEach {
			if wanted[key.Str] == nil {
				wanted[key.Str] = object{matchKey: object{"absent": true}}
			}
		}
	}
	return project.ExpectedCall{Tool: name, ArgumentsJSON: string(jsonutil.Must(wanted))}
}

// benchmarkFields takes a list of possible values for each key, in which "" lets the key be left out.
func benchmarkFields(possible gjson.Result) object {
	wanted := object{}
	for key, values := range possible.ForEach {
		rules, options := object{}, []any{}
		for _, value := range values.Array() {
			if options = append(options, benchmarkValue(value)); value.Raw == `""` {
				rules["optional"] = true
			}
		}
		if rules["one_of"], wanted[key.Str] = options, (object{matchKey: rules}); len(options) == 1 && len(rules) == 1 {
			wanted[key.Str] = options[0]
		}
	}
	return wanted
}

func benchmarkValue(value gjson.Result) any {
	switch {
	case value.IsObject():
		return benchmarkFields(value)
	case value.IsArray():
		items := []any{}
		for _, item := range value.Array() {
			items = append(items, benchmarkValue(item))
		}
		return items
	case value.Str != "":
		return object{matchKey: object{"like": value.Str}}
	}
	return json.RawMessage(value.Raw)
}
