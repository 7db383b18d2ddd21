// Package govalue carries a tool's Go values to and from JSON, without the
// losses that encoding/json passes over in silence.
package govalue

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"loupe/internal/jsonutil"
)

var manyDigits = regexp.MustCompile(`\d{16}`)

// MayRound reports whether JSON may hold an integer that a float64, and so JavaScript, would round.
func MayRound(data []byte) bool { return manyDigits.Match(data) }

// Unmarshal is json.Unmarshal, except that an interface gets an integer beyond
// 2^53 as a json.Number, since a float64 would round it.
func Unmarshal(data []byte, target any) error {
	if !MayRound(data) {
		return json.Unmarshal(data, target)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		return err
	}
	decoded := reflect.ValueOf(target).Elem()
	decoded.Set(editor(func(to, from reflect.Value) bool {
		number, ok := reflect.TypeAssert[json.Number](from)
		if !ok || from.Kind() != reflect.Interface {
			return reflect.PointerTo(from.Type()).Implements(reflect.TypeFor[json.Unmarshaler]())
		}
		_, unfit := strconv.ParseInt(string(number), 10, 54)
		if float, err := number.Float64(); err == nil && (unfit == nil || strings.ContainsAny(string(number), ".eE")) {
			to.Set(reflect.ValueOf(float))
		}
		return true
	}).copyOf(decoded))
	return nil
}

// Marshal is [jsonutil.Marshal], except that its strings are [Escaped], an error is
// its message where it would be {}, and any other value that would be lost so is refused.
func Marshal(value any) (json.RawMessage, error) {
	data, err := jsonutil.Marshal(value)
	if err != nil || !bytes.Contains(data, []byte(`\ufffd`)) && !bytes.Contains(data, []byte("{}")) {
		return data, err
	}
	whole := editor(func(to, from reflect.Value) bool {
		switch failure, isError := reflect.TypeAssert[error](from); {
		case encodesItself(from):
		case from.Kind() == reflect.String:
			to.SetString(Escaped(from.String()))
		case isError && reflect.TypeFor[message]().AssignableTo(to.Type()) && isOpaque(reflect.Indirect(from.Elem())) && !encodesItself(from.Elem()):
			to.Set(reflect.ValueOf(message(Escaped(failure.Error()))))
		case isOpaque(from) && !from.IsZero():
			err = fmt.Errorf("no field of %s is exported; start their names with a capital, or return its text", from.Type())
		default:
			return false
		}
		return true
	}).copyOf(reflect.ValueOf(&value).Elem())
	if err != nil {
		return nil, err
	}
	return jsonutil.Marshal(whole.Interface())
}

// message is an error that JSON can carry.
type message string

func (m message) Error() string { return string(m) }

func encodesItself(value reflect.Value) bool {
	t := value.Type()
	if value.CanAddr() && value.Kind() != reflect.Pointer {
		t = reflect.PointerTo(t)
	}
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func isOpaque(value reflect.Value) bool {
	return value.Kind() == reflect.Struct && !slices.ContainsFunc(reflect.VisibleFields(value.Type()), reflect.StructField.IsExported)
}

// Escaped writes each byte that is not UTF-8 as \xNN.
func Escaped(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&out, `\x%02x`, text[0])
		} else {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
