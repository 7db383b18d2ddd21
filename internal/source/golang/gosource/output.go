package gosource

import (
	"fmt"

	"loupe/core/schema"
	"loupe/internal/gotype"
	"loupe/internal/runner/protocol"
)

// listTypes declares the file's types by name. Each is read only if an agent answers
// with it, since the others may hold what JSON cannot carry.
func (r *reader) listTypes() {
	r.Types, r.ReadType = map[string]*protocol.DeclaredTool{}, r.readType
	for name := range r.typeSpecs {
		r.Types[name] = nil
	}
}

func (r *reader) readType(name string) (schema.Signature, error) {
	spec := r.typeSpecs[name]
	if spec.TypeParams != nil {
		return schema.Signature{}, schema.Problems{{Line: r.line(spec), Message: fmt.Sprintf("%s is generic, so output_schema cannot name it; name an alias that gives its type arguments", name)}}
	}
	r.Diagnostics = nil // the declaration has those so far
	t := r.typeOf(spec.Name, nil)
	var problems schema.Problems
	for _, fault := range r.Diagnostics {
		problems = append(problems, schema.Problem{Line: fault.Line, Message: fault.Message})
	}
	if problems != nil {
		return schema.Signature{}, problems
	}
	return gotype.Answer(name, t, r.line(spec))
}
