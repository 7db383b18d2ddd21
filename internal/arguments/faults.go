package arguments

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"loupe/internal/jsonutil"
)

// SchemaFault is a value in a schema that JSON Schema does not allow.
type SchemaFault struct{ Pointer, Message string }

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// SchemaFaults holds a schema to draft 2020-12, whichever it names, as some providers
// do. A [Checker] is more lenient. Each place has one fault, and they are in order.
func SchemaFaults(schema json.RawMessage) (found []SchemaFault) {
	document, _ := jsonutil.Decode(schema) // what is not JSON is reported by whoever sends it
	if root, ok := document.(map[string]any); ok {
		delete(root, "$schema")
	}
	var collect func(invalid *jsonschema.ValidationError)
	collect = func(invalid *jsonschema.ValidationError) {
		for _, cause := range invalid.Causes {
			collect(cause)
		}
		var pointer strings.Builder
		for _, key := range invalid.InstanceLocation {
			pointer.WriteString("/" + pointerEscapes.Replace(key))
		}
		if len(invalid.Causes) == 0 && !slices.ContainsFunc(found, func(f SchemaFault) bool { return f.Pointer == pointer.String() }) {
			found = append(found, SchemaFault{pointer.String(), invalid.ErrorKind.LocalizedString(english)})
		}
	}
	if _, err := compileAs(document, jsonschema.Draft2020); unfitness(err) != nil {
		collect(unfitness(err))
	}
	slices.SortFunc(found, func(a, b SchemaFault) int { return strings.Compare(a.Pointer, b.Pointer) })
	return found
}

// unfitness returns how a schema fails its draft, if that is what kept it from compiling.
func unfitness(err error) (invalid *jsonschema.ValidationError) {
	if unfit, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		invalid, _ = errors.AsType[*jsonschema.ValidationError](unfit.Err)
	}
	return invalid
}
