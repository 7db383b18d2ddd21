package main

import (
	"errors"
	"fmt"
)

// No function of this file but the generic ones names the type error, so the interpreter first meets it in them.

type refusal struct{ status int }

func (r *refusal) Error() string { return fmt.Sprint("status ", r.status) }

func cause[T any](failure error) (found T, ok bool) {
	if wrapper, wraps := failure.(interface{ Unwrap() error }); wraps {
		found, ok = wrapper.Unwrap().(T)
	}
	return found, ok
}

func ErrorFirstMetInGenericCode() {
	fmt.Println(cause[*refusal](fmt.Errorf("fetching: %w", &refusal{403})))
	fmt.Println(errors.AsType[*refusal](fmt.Errorf("fetching: %w", &refusal{404})))
}
