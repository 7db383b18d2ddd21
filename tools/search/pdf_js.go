package search

import (
	"context"
	"errors"
)

type defaultPDFReader struct{}

func (defaultPDFReader) Pages(context.Context, []byte) ([]string, error) {
	return nil, errors.New("it is a PDF, and this program has no PDF reader")
}
