// Package arguments checks a call's arguments against the schema that the model
// was given, and mends what can be mended without loss.
package arguments

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"loupe/internal/jsonutil"
)

const (
	maxNesting  = 100
	maxExponent = 1000
	maxDigits   = 10_000
	maxFaults   = 10
)

// Parse reads the arguments of a call. Numbers are json.Number, and no text at
// all is no arguments.
func Parse(text string) (map[string]any, error) {
	value, err := decode(cmp.Or(strings.TrimSpace(text), "{}"), "the arguments are")
	if err != nil {
		return nil, err
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, errors.New("the arguments must be a JSON object")
	}
	return object, nil
}

// decode reads JSON. Subject begins its errors, as in "the arguments are".
func decode(text, subject string) (any, error) {
	if jsonutil.Depth(text) > maxNesting {
		return nil, fmt.Errorf("%s nested more than %d deep", subject, maxNesting)
	}
	value, err := jsonutil.Decode([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s not valid JSON (%w)", subject, err)
	}
	return value, checkNumbers(value)
}

// checkNumbers refuses numbers such as 1e999999, which validation would expand.
func checkNumbers(value any) error {
	switch value := value.(type) {
	case json.Number:
		digits, power, _ := strings.Cut(strings.ToLower(string(value)), "e")
		exponent, err := strconv.Atoi(cmp.Or(power, "0"))
		if err != nil || exponent > maxExponent || exponent < -maxExponent || len(digits) > maxDigits {
			return fmt.Errorf("the number %.40s is out of range", value)
		}
	case map[string]any:
		return checkNumbers(slices.Collect(maps.Values(value)))
	case []any:
		for _, item := range value {
			if err := checkNumbers(item); err != nil {
				return err
			}
		}
	}
	return nil
}

// Checker validates arguments against one schema.
type Checker struct{ schema *jsonschema.Schema }

// NewChecker compiles a JSON Schema. References may point only into the schema itself.
func NewChecker(parameters json.RawMessage) (*Checker, error) {
	document, err := jsonutil.Decode(parameters)
	if err != nil {
		return nil, err
	}
	schema, err := compile(document)
	if invalid := unfitness(err); invalid != nil {
		err = errors.New(strings.Join(faults(invalid), "; "))
	}
	if err != nil {
		return nil, err
	}
	return &Checker{schema}, nil
}

// Check returns the arguments as the tool should get them, and a phrase for
// each change made. The error names the fields at fault.
//
// JSON Schema lets an object have more than its properties, but a function takes
// only its parameters. So unless open is set, any other argument is refused.
func (c *Checker) Check(arguments map[string]any, open bool) (mended map[string]any, changes []string, err error) {
	value, changes, err := c.check(arguments, open)
	mended, _ = value.(map[string]any)
	return mended, changes, err
}

func (c *Checker) check(value any, open bool) (mended any, changes []string, err error) {
	defer catchSlowPattern(&err)
	m := mender{open: open}
	mended = m.mend(c.schema, value, "")
	var found []string
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](c.schema.Validate(mended)); ok {
		found = faults(invalid)
	}
	if found = append(found, m.unknown...); found == nil {
		return mended, m.changes, nil
	}
	slices.Sort(found)
	if found = slices.Compact(found); len(found) > maxFaults {
		found = append(found[:maxFaults], fmt.Sprintf("and %d more", len(found)-maxFaults))
	}
	return nil, nil, errors.New(strings.Join(append(found, m.hints[:min(len(m.hints), maxFaults)]...), "; "))
}

var english = message.NewPrinter(language.English)

func faults(invalid *jsonschema.ValidationError) []string {
	at := strings.Join(invalid.InstanceLocation, ".")
	if at != "" {
		at += ": "
	}
	if len(invalid.Causes) == 0 {
		return []string{at + invalid.ErrorKind.LocalizedString(english)}
	}
	// Among alternatives, one of the right type has the telling fault. If there
	// is none, the fault is the type.
	_, alternatives := invalid.ErrorKind.(*kind.AnyOf)
	var found, wanted []string
	var got string
	for _, cause := range invalid.Causes {
		if wrong, ok := cause.ErrorKind.(*kind.Type); ok && alternatives && len(cause.InstanceLocation) == len(invalid.InstanceLocation) {
			got, wanted = wrong.Got, append(wanted, wrong.Want...)
		} else {
			found = append(found, faults(cause)...)
		}
	}
	if found == nil {
		return []string{fmt.Sprintf("%sgot %s, want %s", at, got, strings.Join(wanted, " or "))}
	}
	return found
}
