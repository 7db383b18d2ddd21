// Package native is the host of the service on the command line: the network, the
// working directory, and runners that are child processes.
package native

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"loupe/cmd/loupe/internal/console"
	"loupe/core/fetch"
)

// Host is a host.Host for the whole of a command, which must close it.
type Host struct {
	workspace
	cache
	runners

	permitting sync.Mutex
	// verdicts holds, by origin, whether tools may reach it.
	verdicts map[string]bool
}

// Options are what the user has told a [Host].
type Options struct {
	Console *console.Console
	// AllowOrigins are those that tools may reach without asking.
	AllowOrigins []string
	// Environment is that of the child processes.
	Environment []string
	// Python is an interpreter or a virtual environment, and File the path of the file that the code
	// came from, whose neighbours it may import. Both may be empty.
	Python, File string
}

// New returns a host in the working directory.
func New(options Options) (*Host, error) {
	h := &Host{workspace: newWorkspace(), runners: runners{Options: options}, verdicts: map[string]bool{}}
	for _, allowed := range options.AllowOrigins {
		origin, err := Origin(allowed)
		if err != nil {
			return nil, fmt.Errorf("--allow-origin %s: %w", allowed, err)
		}
		h.verdicts[origin] = true
	}
	if transport, ok := http.DefaultTransport.(*http.Transport); ok {
		transport.MaxIdleConnsPerHost = transport.MaxIdleConns // or an experiment would connect anew for most requests
	}
	return h, nil
}

// Origin returns the scheme, host and port of a web address, as a browser writes them.
func Origin(address string) (string, error) {
	at, err := url.Parse(address)
	if err != nil || at.Hostname() == "" || at.Scheme != "http" && at.Scheme != "https" {
		return "", errors.New("the address must start with http:// or https:// and a host")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[at.Scheme]
	return at.Scheme + "://" + strings.TrimSuffix(strings.ToLower(at.Host), usualPort), nil
}

// Fetch implements host.Host.
func (*Host) Fetch(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	return fetch.Default(ctx, request)
}

// FetchForTool leaves each redirect to the broker, which asks about its origin.
func (*Host) FetchForTool(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	request.NoRedirect = true
	return fetch.Default(ctx, request)
}

// Permit asks once about an origin that no flag names. With no terminal it refuses.
func (h *Host) Permit(ctx context.Context, address string) error {
	origin, err := Origin(address)
	if err != nil {
		return err
	}
	h.permitting.Lock()
	defer h.permitting.Unlock()
	if _, decided := h.verdicts[origin]; !decided {
		if h.verdicts[origin], _ = h.Console.Confirm(ctx, "May tools reach "+origin+"?"); ctx.Err() != nil {
			delete(h.verdicts, origin)
		}
	}
	if !h.verdicts[origin] {
		return fmt.Errorf("the user has not allowed tools to reach %s (--allow-origin)", origin)
	}
	return nil
}
