package gotype

import "loupe/core/schema"

// Answer describes the type of an answer, for [schema.Signature.BuildAnswer].
// The error is a [schema.Problems].
func Answer(name string, t *Type, line int) (schema.Signature, error) {
	// As a variadic parameter a struct stays one value, and is not spread into its fields.
	return Func{Name: name, Line: line, Params: []Field{{Name: schema.AnswerKey, Type: t, Line: line}}, Variadic: true}.Signature()
}
