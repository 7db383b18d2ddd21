package arguments

import (
	"reflect"

	"loupe/internal/jsonutil"
)

// CheckAnswer is [Checker.Check] for the JSON of an answer, which may be of any type.
// The schema alone decides which members it may have. Text that needs no mending is kept as it is.
func (c *Checker) CheckAnswer(text string) (answer string, changes []string, err error) {
	value, err := decode(text, "it is")
	if err != nil {
		return "", nil, err
	}
	mended, changes, err := c.check(value, true)
	if err != nil {
		return "", nil, err
	}
	if !reflect.DeepEqual(mended, value) {
		text = string(jsonutil.Must(mended))
	}
	return text, changes, nil
}
