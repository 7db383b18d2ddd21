package format

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"loupe/internal/retrieval"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// newXMLDecoder follows a byte order mark or, without one, the declared encoding.
// It reads no DTD, so no entity can expand or fetch anything.
func newXMLDecoder(source io.Reader, marked bool) *xml.Decoder {
	decoder := xml.NewDecoder(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if marked || strings.HasPrefix(strings.ToLower(label), "utf-16") { // legible so far, so decoded already
			return input, nil
		}
		return charset.NewReaderLabel(label, input)
	}
	return decoder
}

// element is one that is open. It becomes a branch once it shows an attribute or
// a child, and is otherwise a field of its parent.
type element struct {
	name, step string
	text       strings.Builder
	// children counts those of each name, and is nil unless this is a branch.
	children map[string]int
}

type xmlReader struct {
	outline
	elements []*element
}

func readXML(data []byte) ([]retrieval.Passage, error) {
	marked := bytes.HasPrefix(data, []byte("\xef\xbb\xbf")) || bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	decoder := newXMLDecoder(bytes.NewReader(data), marked)
	var r xmlReader
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && r.passages == nil:
			return nil, errors.New("it has no XML element with text or attributes")
		case errors.Is(err, io.EOF):
			return r.passages, nil
		case err != nil:
			return nil, fmt.Errorf("it is not valid XML: %s", strings.TrimPrefix(err.Error(), "XML syntax error "))
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.start(token)
		case xml.EndElement:
			err = r.finish()
		case xml.CharData:
			if len(r.elements) > 0 {
				r.elements[len(r.elements)-1].text.Write(token)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r *xmlReader) start(tag xml.StartElement) error {
	started := &element{name: tag.Name.Local, step: "/" + brief(tag.Name.Local)}
	if len(r.elements) > 0 {
		parent := r.elements[len(r.elements)-1]
		if err := r.asBranch(parent); err != nil {
			return err
		}
		parent.children[started.name]++
		started.step += fmt.Sprintf("[%d]", parent.children[started.name])
	}
	r.elements = append(r.elements, started)
	for _, attribute := range tag.Attr {
		if attribute.Name.Space == "xmlns" || attribute.Name.Local == "xmlns" {
			continue
		}
		if err := r.asBranch(started); err != nil {
			return err
		}
		r.field(attribute.Name.Local, attribute.Value)
	}
	return nil
}

func (r *xmlReader) finish() error {
	finished := r.elements[len(r.elements)-1]
	if r.elements = r.elements[:len(r.elements)-1]; finished.children == nil && len(r.elements) > 0 {
		r.field(finished.name, finished.text.String())
		return nil
	}
	if err := r.asBranch(finished); err != nil {
		return err
	}
	return r.end()
}

// asBranch opens the innermost element's branch if need be, and moves its text there.
func (r *xmlReader) asBranch(e *element) error {
	if e.children == nil {
		e.children = map[string]int{}
		if err := r.begin(e.name, e.step); err != nil {
			return err
		}
	}
	r.field("", e.text.String())
	e.text.Reset()
	return nil
}
