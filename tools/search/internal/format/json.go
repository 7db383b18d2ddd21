package format

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
)

// readJSON reads one value, or several as in JSON Lines, which count as an array.
func readJSON(data []byte) ([]retrieval.Passage, error) {
	text, err := userfiles.Text(data)
	if err != nil {
		return nil, err
	}
	values, fault := jsonutil.Split(text)
	switch {
	case fault != nil && errors.Is(fault.Cause, io.ErrUnexpectedEOF):
		return nil, errors.New("it is not valid JSON: it ends in the middle of a value")
	case fault != nil:
		return nil, fmt.Errorf("it is not valid JSON at line %d: %w", fault.Line, fault.Cause)
	case values == nil:
		return nil, errors.New("it is empty")
	}
	if len(values) > 1 || !strings.ContainsAny(values[0][:1], "[{") {
		values[0] = "[" + strings.Join(values, ",") + "]"
	}
	var o outline
	err = addJSON(&o, "", "$", gjson.Parse(values[0]))
	return o.passages, err
}

func addJSON(o *outline, label, step string, value gjson.Result) error {
	switch value.Type {
	case gjson.Null:
		return nil
	case gjson.String:
		o.field(label, value.Str)
		return nil
	case gjson.Number, gjson.True, gjson.False:
		o.field(label, value.Raw)
		return nil
	}
	if err := o.begin(label, step); err != nil {
		return err
	}
	isArray := value.IsArray()
	for key, item := range value.ForEach {
		label, step := key.Str, "."+brief(key.Str)
		if isArray {
			if step = fmt.Sprintf("[%d]", key.Int()); item.Type == gjson.JSON {
				label = step
			}
		}
		if err := addJSON(o, label, step, item); err != nil {
			return err
		}
	}
	return o.end()
}
