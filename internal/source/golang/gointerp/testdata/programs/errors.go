package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
)

type NotFound struct{ ID string }

func (e *NotFound) Error() string { return "no " + e.ID }

type code int

func (c code) Error() string        { return "code " + strconv.Itoa(int(c)) }
func (c code) Is(target error) bool { return target == io.EOF }
func (c code) Temporary() bool      { return c > 499 }

type wrapper struct{ inner error }

func (w wrapper) Error() string { return "while working: " + w.inner.Error() }
func (w wrapper) Unwrap() error { return w.inner }

func find(id string) error { return fmt.Errorf("lookup: %w", &NotFound{id}) }

func as[T error](err error) (T, bool) {
	for ; err != nil; err = errors.Unwrap(err) {
		if found, ok := err.(T); ok {
			return found, true
		}
	}
	var none T
	return none, false
}

func AsType() {
	fmt.Println(errors.AsType[*NotFound](find("a")))
	fmt.Println(errors.AsType[code](wrapper{code(404)}))
	fmt.Println(errors.AsType[wrapper](errors.Join(io.EOF, wrapper{find("b")})))
	fmt.Println(errors.AsType[code](find("c")))
	_, err := strconv.Atoi("x")
	fmt.Println(errors.AsType[*strconv.NumError](wrapper{err}))
	fmt.Println(errors.AsType[*json.SyntaxError](json.Unmarshal([]byte("{"), new(any))))
	fmt.Println(errors.AsType[interface {
		error
		Temporary() bool
	}](wrapper{code(503)}))
}

func GenericAssertion() {
	fmt.Println(as[*NotFound](find("a")))
	fmt.Println(as[code](wrapper{code(1)}))
	_, ok := as[*fs.PathError](find("a"))
	fmt.Println(ok)
}

func IsAndAs() {
	var missing *NotFound
	var c code
	var temporary interface{ Temporary() bool }
	err := errors.Join(find("a"), wrapper{code(500)})
	fmt.Println(errors.As(err, &missing), missing, errors.As(err, &c), c, errors.As(err, &temporary), temporary.Temporary())
	fmt.Println(errors.Is(err, io.EOF), errors.Is(err, code(500)), errors.Is(err, code(1)), errors.Is(find("a"), &NotFound{"a"}))
	var none *NotFound
	err = none
	fmt.Printf("%v %T %v %q\n", err == nil, err, err, fmt.Errorf("%w and %w", io.EOF, c))
}
