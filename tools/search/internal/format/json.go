package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
)

// readJSON reads one value, or several as in JSON Lines, which count as an array.
func readJSON(data []byte) ([]retrieval.Passage, error) {
	text, err := userfiles.Text(data)
	if err != nil {
		return nil, err
	}
	values, err := splitJSON(text)
	if err != nil {
		return nil, err
	}
	if len(values) > 1 || !strings.ContainsAny(values[0][:1], "[{") {
		values[0] = "[" + strings.Join(values, ",") + "]"
	}
	var o outline
	err = addJSON(&o, "", "$", gjson.Parse(values[0]))
	return o.passages, err
}

// unread is a value that is checked but not decoded.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// splitJSON checks the text and returns its values, of which there is at least one.
func splitJSON(text string) (values []string, _ error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		start := decoder.InputOffset()
		switch err := decoder.Decode(&unread{}); {
		case err == nil:
			values = append(values, strings.TrimSpace(text[start:decoder.InputOffset()]))
		case errors.Is(err, io.EOF) && values != nil:
			return values, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it is empty")
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, errors.New("it is not valid JSON: it ends in the middle of a value")
		default:
			// A decoder's offsets leave out the space between values, so ask again without one.
			if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text[start:]), &unread{})); ok {
				start += max(syntax.Offset-1, 0)
			}
			return nil, fmt.Errorf("it is not valid JSON at line %d: %w", 1+strings.Count(text[:start], "\n"), err)
		}
	}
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
