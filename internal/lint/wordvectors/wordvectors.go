// Package wordvectors tells how near two English words are in meaning.
//
// Its table, english.bin, is kept as data so that a build needs no model hub, and
// so that every build gives the same advice. distil.py makes it from all-MiniLM-L6-v2,
// whose licence is in LICENSE. The file is a line of words, commonest first, and
// then each word's vector, as whole numbers from -7 to 7, plus 8, two to a byte.
package wordvectors

import (
	"bytes"
	"context"
	"errors"
	"math"
	"strings"
	"sync/atomic"
)

const dimensions = 96

// Table holds the vectors of words in lower case and in the singular.
type Table struct {
	rows   map[string]int
	packed []byte
}

var loaded atomic.Pointer[Table]

// Load returns the table. In a browser the first use downloads it, which can fail.
func Load(ctx context.Context) (*Table, error) {
	if table := loaded.Load(); table != nil {
		return table, nil
	}
	data, err := read(ctx)
	if err != nil {
		return nil, err
	}
	words, packed, _ := bytes.Cut(data, []byte("\n"))
	table := &Table{make(map[string]int, len(packed)*2/dimensions), packed}
	for word := range strings.FieldsSeq(string(words)) {
		table.rows[word] = len(table.rows)
	}
	if len(table.rows)*dimensions != len(packed)*2 {
		return nil, errors.New("the table of word vectors is damaged")
	}
	loaded.Store(table)
	return table, nil
}

// Vector is a word's meaning. Its numbers are whole, so that every platform gets the same cosines.
type Vector struct {
	values        [dimensions]int8
	squaredLength int
}

// Vector returns that of the first of the spellings that the table has, or nil.
func (t *Table) Vector(spellings ...string) *Vector {
	for _, spelling := range spellings {
		row, found := t.rows[spelling]
		if !found {
			continue
		}
		v := &Vector{}
		for i, pair := range t.packed[row*dimensions/2:][:dimensions/2] {
			v.values[2*i], v.values[2*i+1] = int8(pair>>4)-8, int8(pair&15)-8
		}
		v.squaredLength = v.dot(v)
		return v
	}
	return nil
}

// Cosine is 1 for the same meaning, and about 0 for unrelated words or if either is nil.
func (v *Vector) Cosine(other *Vector) float64 {
	if v == nil || other == nil {
		return 0
	}
	return float64(v.dot(other)) / math.Sqrt(float64(v.squaredLength*other.squaredLength))
}

func (v *Vector) dot(other *Vector) (sum int) {
	for i, value := range &v.values {
		sum += int(value) * int(other.values[i])
	}
	return sum
}
