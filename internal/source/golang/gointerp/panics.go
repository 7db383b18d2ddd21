package gointerp

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"github.com/goplus/ixgo"

	"loupe/internal/source/golang/gosource"
)

// notePanic is told of each panic that ixgo itself raises.
func (s *Server) notePanic(info *ixgo.PanicInfo) {
	if thrown, ok := errors.AsType[ixgo.PanicError](info.Error); ok && thrown.Value == nil {
		info.Error = ixgo.PanicError{Value: new(runtime.PanicNilError)}
	}
	if t, at := s.current(), info.Position(); t != nil && at.Filename == gosource.FileName {
		t.panicLine.Store(int64(at.Line))
	}
}

// fatal is the message of log.Fatal, which ends the call and not the runner.
type fatal string

// panicked describes what ended the task.
func (t *task) panicked(cause any) error {
	if uncaught, ok := cause.(ixgo.FatalError); ok {
		cause = uncaught.Value
	}
	switch message := cause.(type) {
	case fatal:
		return fmt.Errorf("the code called log.Fatal: %s", strings.TrimSpace(string(message)))
	case ixgo.PanicError, ixgo.RuntimeError, ixgo.PlainError: // for any other, the line is that of an earlier panic
		if line := t.panicLine.Load(); line > 0 {
			return fmt.Errorf("panic at line %d: %v", line, asCompiled(cause))
		}
	}
	if fmt.Sprintf("%T", cause) == "ixgo.exitPanic" {
		return fmt.Errorf("the code called os.Exit(%v)", cause)
	}
	return fmt.Errorf("panic: %v", asCompiled(cause))
}

const errNilPointer = ixgo.RuntimeError("invalid memory address or nil pointer dereference")

// asCompiled is the value with which compiled Go would have panicked.
func asCompiled(cause any) any {
	switch cause := cause.(type) {
	case ixgo.PanicError:
		return cause.Value
	case ixgo.RuntimeError:
		if text := string(cause); strings.HasPrefix(text, "runtime error: ") || strings.HasPrefix(text, "interface conversion: ") {
			return ixgo.PlainError(text)
		}
	case *reflect.ValueError:
		if cause.Kind == reflect.Invalid && strings.HasPrefix(cause.Method, "reflect.Value.Set") {
			return errNilPointer
		}
	case string:
		if cause == "reflect.Value.Call: call of nil function" {
			return errNilPointer
		}
	}
	return cause
}
