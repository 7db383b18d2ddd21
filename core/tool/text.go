package tool

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"loupe/internal/jsonutil"
)

// MaxResultBytes is the most of a result that a model is sent.
const MaxResultBytes = 1 << 20

// Text is a result as the model gets it: a string as it is, anything else as
// JSON. Past [MaxResultBytes] it is cut, with a mark that says so.
func Text(result any) (string, error) {
	text, err := wholeText(result)
	if err != nil {
		return "", fmt.Errorf("JSON cannot carry the result: %w", err)
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); len(text) > MaxResultBytes {
		mark := fmt.Sprintf("\n[cut: the result has %d bytes, and the limit is 1 MB]", len(text))
		return strings.ToValidUTF8(text[:MaxResultBytes-len(mark)], "") + mark, nil
	}
	return text, nil
}

func wholeText(result any) (string, error) {
	value := reflect.ValueOf(result)
	if _, custom := result.(json.Marshaler); !custom {
		switch kind := reflect.Indirect(value).Kind(); {
		case kind == reflect.String:
			return reflect.Indirect(value).String(), nil
		case kind == reflect.Slice && reflect.Indirect(value).IsNil():
			return "[]", nil // to a model, "nothing found" rather than "no answer"
		case kind == reflect.Map && reflect.Indirect(value).IsNil():
			return "{}", nil
		}
	}
	data, err := jsonutil.Marshal(result)
	return string(data), err
}
