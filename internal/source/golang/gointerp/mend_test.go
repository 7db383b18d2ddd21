package gointerp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loupe/internal/source/golang/gosource"
)

func TestProgramsPrintTheSameCompiledAndInterpreted(t *testing.T) {
	t.Parallel()
	all, err := exec.Command("go", "run", "./testdata/programs").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, all)
	}
	compiled := map[string]string{}
	for _, section := range strings.Split(string(all), "=== main.")[1:] {
		name, printed, _ := strings.Cut(section, "\n")
		compiled[name] = printed
	}
	paths, _ := filepath.Glob("testdata/programs/*.go")
	for _, path := range paths {
		code, _ := os.ReadFile(path)
		if programs := gosource.Read(string(code)).Tools; len(programs) > 0 {
			e := running(t, string(code), nil)
			for _, program := range programs {
				if _, printed, err := e.tool(program.Function, "{}"); err != nil || printed != compiled[program.Function] {
					t.Errorf("%s, interpreted (%v):\n%s\ncompiled:\n%s", program.Function, err, printed, compiled[program.Function])
				}
				delete(compiled, program.Function)
			}
		}
	}
	if len(compiled) > 0 {
		t.Errorf("these were not interpreted: %q", compiled)
	}
}

func TestRecoverThroughAMethodValueIsAnErrorAtItsLine(t *testing.T) {
	t.Parallel()
	err := startEngine(t, nil).load("type guard struct{}\nfunc (guard) rescue() { recover() }\nfunc F() {\n\tlater := guard{}.rescue\n\tdefer later()\n}")
	if !strings.Contains(fmt.Sprint(err), "line 4: rescue calls recover") {
		t.Errorf("got %v", err)
	}
}

func TestMethodsThatOnlyReflectionReachesWork(t *testing.T) {
	t.Parallel()
	e := running(t, `package strings

import "strings"

type shout string

func (s *shout) UnmarshalText(text []byte) error { *s = shout(strings.ToUpper(string(text))); return nil }

type list[T ~string] []T

func (l list[T]) MarshalJSON() ([]byte, error) { return []byte("\"" + l[0] + "!\""), nil }

func Say(word shout) struct{ Said list[shout] } { return struct{ Said list[shout] }{list[shout]{word}} }

type counter struct{ n int }

func (c *counter) Next() int { c.n++; return c.n }

var kit counter
`, nil)
	e.expect(`{"Said":"HEI!"}`, "Say", `{"word":"hei"}`, "word")
	e.expect("1", "kit.Next", "{}")
}
