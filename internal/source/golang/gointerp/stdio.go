package gointerp

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"loupe/internal/runner/protocol"
)

const (
	maxMemoryBytes = 512 << 20
	// SoftMemoryBytes is where a runner should collect harder, so as to stay under its limit of 512 MB.
	SoftMemoryBytes = 400 << 20
)

// Serve makes this process a runner that speaks one JSON message a line. It returns
// when in ends or the runner can go no further, and the process must then exit, since
// the user's code may still be running.
//
// In and out may be the standard streams, which Serve hides from that code. Standard
// error is left with the Go runtime's last words, as when a goroutine panics.
func Serve(in io.Reader, out io.Writer) error {
	nowhere, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr) // held, or the collector would close it
	os.Stdin, os.Stdout, os.Stderr = nowhere, nowhere, nowhere
	debug.SetMemoryLimit(SoftMemoryBytes)

	ended := make(chan error, 1)
	var sending sync.Mutex
	s := NewServer(func(message []byte) {
		sending.Lock()
		defer sending.Unlock()
		_, _ = out.Write(append(message, '\n')) // if the engine is gone, in ends too
	})
	s.OwnProcess()
	go func() {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, math.MaxInt)
		for s.peer.Err() == nil && lines.Scan() {
			s.Receive(lines.Bytes())
		}
		ended <- cmp.Or(s.peer.Err(), lines.Err())
	}()
	for watch := time.Tick(20 * time.Millisecond); ; {
		select {
		case err := <-ended:
			return err
		case <-watch:
			if err := checkMemory(); err != nil {
				s.peer.Notify("died", protocol.Death{Reason: err.Error()})
				return err
			}
		}
	}
}

// checkMemory stands in for the hard maximum that a WebAssembly memory has.
func checkMemory() error {
	used := []metrics.Sample{{Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(used)
	switch stacks, heap := used[0].Value.Uint64(), used[1].Value.Uint64(); {
	case stacks > maxMemoryBytes/4:
		return errors.New("stack overflow: the recursion is too deep")
	case stacks+heap > maxMemoryBytes:
		return errors.New("it ran out of memory (a runner may use 512 MB)")
	}
	return nil
}
