package gointerp

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/goplus/ixgo"

	"loupe/internal/runner/protocol"
)

var errNoCall = errors.New("no call is under way")

// OwnProcess makes the server the default HTTP transport and logger's output of a process that is only a runner.
func (s *Server) OwnProcess() {
	s.ownNetwork()
	log.SetOutput(stream{os.Stderr, s})
}

// redirect gives the program the workspace in place of a disk, and the broker in place of a network.
func (s *Server) redirect() {
	s.redirectOutput()
	s.redirectNetwork()
	s.refuse("os", func(name string, signature reflect.Type) bool {
		harmless := name == "Setenv" || name == "Unsetenv" || name == "NewSyscallError"
		return name == "NewFile" || name == "DirFS" || canFail(signature) && !harmless
	})
	for pkg, prefixes := range map[string][]string{
		"path/filepath": {"Walk", "Glob", "EvalSymlinks"}, "text/template": {"ParseFiles", "ParseGlob"},
	} {
		s.refuse(pkg, func(name string, _ reflect.Type) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		})
	}
	s.ixgo.RegisterExternal("os.ReadFile", func(name string) ([]byte, error) { return s.file("read", name, nil) })
	s.ixgo.RegisterExternal("os.WriteFile", func(name string, data []byte, _ fs.FileMode) error {
		if len(data) > protocol.MaxFileBytes { // to send it could take all the runner's memory
			return &fs.PathError{Op: "write", Path: name, Err: protocol.ErrFileTooLarge}
		}
		_, err := s.file("write", name, data)
		return err
	})
	s.ixgo.RegisterExternal("os.Remove", func(name string) error {
		_, err := s.file("remove", name, nil)
		return err
	})
}

// refuse makes some functions of a package fail, or panic if they cannot. Natively they
// would reach the machine, and in a browser some would report that they found nothing.
func (s *Server) refuse(importPath string, refused func(name string, signature reflect.Type) bool) {
	pkg, _ := ixgo.LookupPackage(importPath)
	for name, function := range pkg.Funcs {
		signature := function.Type()
		if !refused(name, signature) {
			continue
		}
		err := fmt.Errorf("%s.%s is not available here; tools have os.ReadFile, os.WriteFile, os.Remove and HTTP requests", pkg.Name, name)
		s.ixgo.RegisterExternal(importPath+"."+name, reflect.MakeFunc(signature, func([]reflect.Value) (results []reflect.Value) {
			if !canFail(signature) {
				panic(err)
			}
			for out := range signature.Outs() {
				results = append(results, reflect.Zero(out))
			}
			results[len(results)-1] = reflect.ValueOf(&err).Elem()
			return results
		}).Interface())
	}
}

func canFail(signature reflect.Type) bool {
	return signature.NumOut() > 0 && signature.Out(signature.NumOut()-1) == reflect.TypeFor[error]()
}

func (s *Server) file(method, name string, data []byte) ([]byte, error) {
	var answer protocol.File
	err := errNoCall
	if t := s.current(); t != nil {
		err = s.peer.Call(t.ctx, method, protocol.File{Task: t.Task, Path: name, Data: data}, &answer)
	}
	if answer.Missing {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, &fs.PathError{Op: method, Path: name, Err: err}
	}
	return answer.Data, nil
}
