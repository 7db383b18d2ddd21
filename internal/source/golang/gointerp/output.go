package gointerp

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"
)

const (
	maxOutputBytes = 64 << 10
	// The first writes go out at once, since the code may never yield again. Later
	// ones are batched, so that a loop of prints does not flood the engine.
	promptWrites  = 100
	batchBytes    = 4 << 10
	batchInterval = 50 * time.Millisecond
)

// Print takes what the program writes to standard output or standard error.
func (s *Server) Print(text string) {
	if t := s.current(); t != nil {
		t.output.write(text)
	}
}

// redirectOutput has the program print through [Server.Print], on the goroutine
// that prints, which is how the output finds its call.
func (s *Server) redirectOutput() {
	stdout := stream{os.Stdout, s}
	for name, function := range map[string]any{
		"fmt.Print":              func(args ...any) (int, error) { return fmt.Fprint(stdout, args...) },
		"fmt.Println":            func(args ...any) (int, error) { return fmt.Fprintln(stdout, args...) },
		"fmt.Printf":             func(format string, args ...any) (int, error) { return fmt.Fprintf(stdout, format, args...) },
		"log.Fatal":              func(args ...any) { panic(fatal(fmt.Sprint(args...))) },
		"log.Fatalln":            func(args ...any) { panic(fatal(fmt.Sprintln(args...))) },
		"log.Fatalf":             func(format string, args ...any) { panic(fatal(fmt.Sprintf(format, args...))) },
		"(*os.File).Write":       func(file *os.File, data []byte) (int, error) { return stream{file, s}.Write(data) },
		"(*os.File).WriteString": func(file *os.File, text string) (int, error) { return stream{file, s}.WriteString(text) },
	} {
		s.ixgo.RegisterExternal(name, function)
	}
}

// stream is a standard stream as the program has it. It can open no other file.
type stream struct {
	*os.File
	server *Server
}

func (s stream) WriteString(text string) (int, error) {
	if s.File == nil {
		return 0, os.ErrInvalid
	}
	s.server.Print(text)
	return len(text), nil
}

func (s stream) Write(data []byte) (int, error) { return s.WriteString(string(data)) }

func (s stream) ReadFrom(from io.Reader) (int64, error) { return io.Copy(struct{ io.Writer }{s}, from) }

// printed is the text of the built-in print or println, which call no String method.
func printed(builtin string, args []any) string {
	var words []string
	for _, arg := range args {
		switch value := reflect.ValueOf(arg); {
		case value.CanInt(), value.CanUint():
			words = append(words, fmt.Sprintf("%d", arg))
		case value.CanFloat():
			words = append(words, fmt.Sprintf("%g", arg))
		case value.Kind() == reflect.String:
			words = append(words, value.String())
		default:
			words = append(words, fmt.Sprint(arg))
		}
	}
	if builtin == "print" {
		return strings.Join(words, "")
	}
	return strings.Join(words, " ") + "\n"
}

// outputBuffer batches and limits what one invocation prints.
type outputBuffer struct {
	send func(text string)

	mu      sync.Mutex
	pending strings.Builder
	total   int
	writes  int
	sentAt  time.Time
}

func (b *outputBuffer) write(text string) {
	b.mu.Lock()
	room := maxOutputBytes - b.total
	if room < 0 {
		b.mu.Unlock()
		return
	}
	b.total += len(text)
	b.writes++
	cut := len(text) > room
	if cut {
		text = text[:room] + "\n[cut: a call may print 64 KB]\n"
	}
	b.pending.WriteString(text)
	due := cut || b.writes <= promptWrites || b.pending.Len() >= batchBytes || time.Since(b.sentAt) >= batchInterval
	b.mu.Unlock()
	if due {
		b.flush()
	}
}

func (b *outputBuffer) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pending.Len() > 0 {
		b.send(b.pending.String())
		b.pending.Reset()
		b.sentAt = time.Now()
	}
}
