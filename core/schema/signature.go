// Package schema turns a function's signature into the JSON Schema that a model
// receives.
//
// A reader for each language describes a function as a [Signature], which
// knows no language. [Signature.Build] is the only place that makes a schema.
package schema

import (
	"encoding/json"
	"strings"
)

// Function is a tool as a model sees it.
type Function struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is the JSON Schema of the arguments.
	Parameters json.RawMessage `json:"parameters"`
	Strict     bool            `json:"strict,omitempty"`
}

// Signature describes a function in any language.
type Signature struct {
	Name string `json:"name"`
	// Doc is the documentation as written, parameter sections included.
	Doc    string  `json:"doc"`
	Params []Field `json:"params"`
	// Rest is the type of further named arguments, if the function takes any.
	Rest *Type `json:"rest"`
	// Types holds what each type of kind [Named] refers to.
	Types map[string]Type `json:"types"`
	Line  int             `json:"line"`
}

// Field is a parameter of a function or a member of an object.
type Field struct {
	Name string `json:"name"`
	// SourceName is the name in the source, where that differs. Doc text may use either.
	SourceName  string `json:"source_name"`
	Description string `json:"description"`
	Type        Type   `json:"type"`
	// Optional says that the field may be left out. A Default implies it.
	Optional bool            `json:"optional"`
	Default  json.RawMessage `json:"default"`
	Line     int             `json:"line"`
}

// Kind is the shape of a [Type]. The first seven are JSON's own.
type Kind string

// The kinds of type.
const (
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Null    Kind = "null"
	Array   Kind = "array"
	Object  Kind = "object"
	Any     Kind = "any"
	Union   Kind = "union"
	// Named refers to Signature.Types[Name].
	Named Kind = "named"
	// Unsupported is a type that JSON cannot carry; Name says which.
	Unsupported Kind = "unsupported"
)

// Type is the type of a value. Which fields apply depends on Kind.
type Type struct {
	Kind        Kind   `json:"kind"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Enum lists the allowed values. With kind Any, their common type is inferred.
	Enum []json.RawMessage `json:"enum"`
	// Elem is the type of an array's items or of a map's values.
	Elem *Type `json:"elem"`
	// Key is the type of a map's keys.
	Key *Type `json:"key"`
	// Parts are the alternatives of a union, or the positions of a fixed array.
	Parts  []Type  `json:"parts"`
	Fields []Field `json:"fields"`
	Limits Limits  `json:"limits"`
}

// Limits narrows a type. On a union, each limit goes to the alternatives it fits.
type Limits struct {
	Minimum          json.Number `json:"minimum"`
	Maximum          json.Number `json:"maximum"`
	ExclusiveMinimum json.Number `json:"exclusive_minimum"`
	ExclusiveMaximum json.Number `json:"exclusive_maximum"`
	MultipleOf       json.Number `json:"multiple_of"`
	// MinLength and MaxLength count characters, items or keys.
	MinLength *uint64           `json:"min_length"`
	MaxLength *uint64           `json:"max_length"`
	Unique    bool              `json:"unique"`
	Pattern   string            `json:"pattern"`
	Format    string            `json:"format"`
	Title     string            `json:"title"`
	Examples  []json.RawMessage `json:"examples"`
}

// Problem is one fault in a definition. Line is 0 where the source is not at hand.
type Problem struct {
	Line    int
	Message string
}

// Problems is the error for a definition that gives no schema. It lists every
// fault, not only the first.
type Problems []Problem

func (p Problems) Error() string {
	messages := make([]string, len(p))
	for i, problem := range p {
		messages[i] = problem.Message
	}
	return strings.Join(messages, "; ")
}
