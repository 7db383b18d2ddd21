package native

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
)

const (
	// grace is how long the user's code gets to unwind and to close its files.
	grace = time.Second
	// greeting is a request that no runner knows. Its refusal shows that the runner is ready.
	greeting   = `{"id":-1,"method":"hello"}`
	greetingID = -1
	// maxStderrBytes is how much of standard error is kept to tell why a child died.
	maxStderrBytes = 16 << 10
)

// child is a runner in a process of its own, with one message a line on its standard streams.
type child struct {
	command *exec.Cmd
	stdin   io.WriteCloser
	// These close when it has answered the greeting, when the engine first speaks, and when it is gone.
	ready, used, ended chan struct{}
	use, kill          sync.Once
	// stderr holds the last of its standard error.
	stderr []byte
}

func start(command *exec.Cmd, receive func([]byte), echo io.Writer) (*child, error) {
	c := &child{command: command, ready: make(chan struct{}), used: make(chan struct{}), ended: make(chan struct{})}
	messages, stdout := io.Pipe()
	remarks, stderr := io.Pipe()
	// A process that the user's code has started may hold the pipes open, so they are not waited on for long.
	command.Stdout, command.Stderr, command.WaitDelay, command.SysProcAttr = stdout, stderr, grace/4, apart()
	var err error
	if c.stdin, err = command.StdinPipe(); err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	_, _ = fmt.Fprintln(c.stdin, greeting) // one that has died already is reported as such

	var reading sync.WaitGroup
	reading.Go(func() { c.readMessages(messages, receive) })
	reading.Go(func() { c.readStderr(remarks, echo) })
	go func() {
		_ = command.Wait() // lastWords tells how it ended
		killFamily(command.Process)
		_, _ = stdout.Close(), stderr.Close()
		reading.Wait()
		close(c.ended)
		<-c.used // until then the engine cannot act on it
		receive(jsonutil.Must(map[string]any{"method": "died", "params": protocol.Death{Reason: c.lastWords()}}))
	}()
	return c, nil
}

func (c *child) readMessages(from io.Reader, receive func([]byte)) {
	greeted := false
	for lines := bufio.NewReader(from); ; {
		switch line, err := lines.ReadBytes('\n'); {
		case err != nil:
			return
		case greeted:
			receive(line)
		case bytes.HasPrefix(line, []byte("{")) && gjson.GetBytes(line, "id").Int() == greetingID: // an interpreter may print as it starts
			greeted = true
			close(c.ready)
		}
	}
}

func (c *child) readStderr(from io.Reader, echo io.Writer) {
	for lines := bufio.NewReader(from); ; {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		c.stderr = append(append(c.stderr[max(0, len(c.stderr)-maxStderrBytes):], line...), '\n')
		if echo != nil && isClosed(c.ready) {
			fmt.Fprintf(echo, "%s\n", line)
		}
	}
}

// lastWords says why a child has ended, without the stacks that follow a panic.
func (c *child) lastWords() string {
	words, _, _ := strings.Cut(string(c.stderr), "\ngoroutine ")
	return cmp.Or(strings.TrimSpace(words), c.command.ProcessState.String())
}

// Send implements host.Runner.
func (c *child) Send(message []byte) {
	c.use.Do(func() { close(c.used) })
	_, _ = c.stdin.Write(append(message, '\n')) // if it is gone, the engine hears that it died
}

// Kill closes its input, which tells it to exit, and ends it if it does not.
func (c *child) Kill() {
	c.kill.Do(func() {
		_ = c.stdin.Close()
		patience := grace
		if !isClosed(c.used) {
			patience = 0
		}
		go func() {
			select {
			case <-c.ended:
			case <-time.After(patience):
				killFamily(c.command.Process)
			}
		}()
	})
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
