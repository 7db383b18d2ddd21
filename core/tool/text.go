package tool

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"loupe/internal/govalue"
)

// MaxResultBytes is the most of a result that a model is sent.
const MaxResultBytes = 1 << 20

// Text is a result as the model gets it: a string as it is, anything else as
// JSON. A byte that is not UTF-8 is written \xNN. Past [MaxResultBytes] it is cut,
// with a mark that says so.
func Text(result any) (string, error) {
	text, err := wholeText(result)
	if err != nil {
		return "", fmt.Errorf("JSON cannot carry the result: %w", err)
	}
	size := len(text)
	if text = govalue.Escaped(text[:min(size, MaxResultBytes+1)]); len(text) > MaxResultBytes {
		mark := fmt.Sprintf("\n[cut: the result has %d bytes, and the limit is 1 MB]", max(size, len(text)))
		return strings.ToValidUTF8(text[:MaxResultBytes-len(mark)], "") + mark, nil
	}
	return text, nil
}

func wholeText(result any) (string, error) {
	value := reflect.ValueOf(result)
	switch result.(type) {
	case json.Marshaler, encoding.TextMarshaler:
	default:
		switch kind := reflect.Indirect(value).Kind(); {
		case kind == reflect.String:
			return reflect.Indirect(value).String(), nil
		case kind == reflect.Slice && reflect.Indirect(value).IsNil():
			return "[]", nil // to a model, "nothing found" rather than "no answer"
		case kind == reflect.Map && reflect.Indirect(value).IsNil():
			return "{}", nil
		}
	}
	data, err := govalue.Marshal(result)
	return string(data), err
}
