package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
)

// Without returns the function with the named parameters left out.
func (f Function) Without(names ...string) (Function, error) {
	root := jsonutil.ParseObject(f.Parameters)
	properties := jsonutil.ParseObject(root.Get("properties"))
	for _, name := range names {
		if properties.Get(name) == nil {
			return f, fmt.Errorf("there is no parameter %q", name)
		}
	}
	for _, name := range names {
		properties.Delete(name)
	}
	root.Set("properties", properties.JSON())
	required := slices.DeleteFunc(requiredOf(root), func(name string) bool { return slices.Contains(names, name) })
	if root.Set("required", jsonutil.Must(required)); len(required) == 0 {
		root.Delete("required")
	}
	f.Parameters = root.JSON()
	return f, nil
}

// Strictly returns the function in OpenAI's strict form: objects are closed,
// nothing has a default, and every property is required. One that was optional
// accepts null instead.
func (f Function) Strictly() (Function, error) {
	parameters, err := strictly(f.Parameters)
	f.Parameters, f.Strict = parameters, true
	return f, err
}

func strictly(schema json.RawMessage) (json.RawMessage, error) {
	node := jsonutil.ParseObject(schema)
	if node == nil {
		return schema, nil
	}
	var failure error
	each := func(schema json.RawMessage) json.RawMessage {
		strict, err := strictly(schema)
		if err != nil {
			failure = err
		}
		return strict
	}
	node.Delete("default")
	for i, member := range node {
		switch member.Key {
		case "items":
			node[i].Value = each(member.Value)
		case "anyOf", "oneOf", "prefixItems":
			var parts []json.RawMessage
			for _, part := range gjson.ParseBytes(member.Value).Array() {
				parts = append(parts, each(json.RawMessage(part.Raw)))
			}
			node[i].Value = jsonutil.Array(parts)
		case "properties", "$defs", "definitions":
			children := jsonutil.ParseObject(member.Value)
			for j := range children {
				children[j].Value = each(children[j].Value)
			}
			node[i].Value = children.JSON()
		}
	}
	// The type may be a list, as in ["object","null"], or be left to follow from the properties.
	if kind := node.Get("type"); strings.Contains(string(kind), `"object"`) || kind == nil && node.Get("properties") != nil {
		if extra := node.Get("additionalProperties"); extra != nil && string(extra) != "false" {
			return schema, errors.New("strict closes every object, so it cannot describe a map with free keys")
		}
		closeObject(&node)
	}
	if node.Get("$ref") != nil && len(node) > 1 { // nothing may stand beside a reference
		node.Set("anyOf", jsonutil.Array([]json.RawMessage{jsonutil.Object{{Key: "$ref", Value: node.Get("$ref")}}.JSON()}))
		node.Delete("$ref")
	}
	return node.JSON(), failure
}

func closeObject(node *jsonutil.Object) {
	required := requiredOf(*node)
	properties := jsonutil.ParseObject(node.Get("properties"))
	all := []string{}
	for i, property := range properties {
		all = append(all, property.Key)
		if !slices.Contains(required, property.Key) {
			properties[i].Value = orNull(property.Value)
		}
	}
	node.Set("properties", properties.JSON())
	node.Set("required", jsonutil.Must(all))
	node.Set("additionalProperties", json.RawMessage("false"))
}

func orNull(schema json.RawMessage) json.RawMessage {
	node := jsonutil.ParseObject(schema)
	description := node.Get("description")
	node.Delete("description")
	branches := []json.RawMessage{node.JSON()}
	if len(node) == 1 && node.Get("anyOf") != nil {
		branches = nil
		for _, branch := range gjson.ParseBytes(node.Get("anyOf")).Array() {
			if branch.Get("type").Str == "null" {
				return schema
			}
			branches = append(branches, json.RawMessage(branch.Raw))
		}
	}
	out := jsonutil.Object{{Key: "anyOf", Value: jsonutil.Array(append(branches, json.RawMessage(`{"type":"null"}`)))}}
	if description != nil {
		out.Set("description", description)
	}
	return out.JSON()
}

func requiredOf(node jsonutil.Object) []string {
	var names []string
	for _, name := range gjson.ParseBytes(node.Get("required")).Array() {
		names = append(names, name.Str)
	}
	return names
}
