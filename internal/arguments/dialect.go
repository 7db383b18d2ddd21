package arguments

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// compile reads a schema in the draft that it names. Schemas from elsewhere often
// name none, or the wrong one, so failing that it takes the newest that fits.
func compile(document any) (*jsonschema.Schema, error) {
	translate(document)
	schema, firstErr := compileAs(document, jsonschema.Draft2020)
	if firstErr == nil {
		return schema, nil
	}
	if root, ok := document.(map[string]any); ok {
		delete(root, "$schema")
	}
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		if schema, err := compileAs(document, draft); err == nil {
			return schema, nil
		}
	}
	return nil, firstErr
}

func compileAs(document any, draft *jsonschema.Draft) (*jsonschema.Schema, error) {
	const address = "tool:///parameters"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(compilePattern)
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

// translate rewrites, in place, what endpoints accept though no draft does:
// OpenAPI's nullable, and a "required" that is not a list of names.
func translate(schema any) {
	switch node := schema.(type) {
	case []any:
		for _, item := range node {
			translate(item)
		}
	case map[string]any:
		for key, value := range node {
			switch key {
			case "properties", "patternProperties", "$defs", "definitions":
				children, _ := value.(map[string]any)
				for _, child := range children {
					translate(child)
				}
			case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf":
				translate(value)
			case "required":
				if names, _ := value.([]any); len(names) == 0 {
					delete(node, key)
				}
			}
		}
		if node["nullable"] == true {
			allowNull(node)
		}
	}
}

func allowNull(node map[string]any) {
	if values, ok := node["enum"].([]any); ok && !slices.Contains(values, nil) {
		node["enum"] = append(values, nil)
	}
	if name, ok := node["type"].(string); ok && name != "null" {
		node["type"] = []any{name, "null"}
	}
	composed := map[string]any{}
	for _, key := range []string{"$ref", "allOf", "anyOf", "oneOf"} {
		if value, ok := node[key]; ok {
			composed[key] = value
			delete(node, key)
		}
	}
	if len(composed) > 0 {
		node["anyOf"] = []any{composed, map[string]any{"type": "null"}}
	}
}
