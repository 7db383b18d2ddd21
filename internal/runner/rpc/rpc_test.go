package rpc

import (
	"context"
	"errors"
	"testing"
)

// connect returns one of two peers that each count down by asking the other.
func connect() *Peer {
	var left, right *Peer
	handlers := func(self **Peer) map[string]Handler {
		return map[string]Handler{
			"count": Handle(func(n int) (steps int, err error) {
				if n > 0 {
					err = (*self).Call(context.Background(), "count", n-1, &steps)
				}
				return steps + 1, err
			}),
			"close": Listen(func(reason string) { (*self).Close(errors.New(reason)) }),
			"hang up": Handle(func(reason string) (any, error) {
				(*self).Notify("close", reason)
				select {}
			}),
		}
	}
	left = NewPeer(func(message []byte) { right.Receive(message) }, handlers(&left))
	right = NewPeer(func(message []byte) { left.Receive(message) }, handlers(&right))
	return left
}

func TestEitherSideCanAskWhileItIsAsked(t *testing.T) {
	left := connect()
	var steps int
	if err := left.Call(t.Context(), "count", 9, &steps); err != nil || steps != 10 {
		t.Errorf("got %d, %v", steps, err)
	}
}

func TestFailuresReachTheCaller(t *testing.T) {
	left := connect()
	for _, c := range []struct{ method, want string }{
		{"dance", `there is no method "dance"`},
		{"count", "json: cannot unmarshal string into Go value of type int"},
		{"hang up", "goodbye"},
		{"count", "goodbye"},
	} {
		if err := left.Call(t.Context(), c.method, "goodbye", nil); err == nil || err.Error() != c.want {
			t.Errorf("%s: %v, want %s", c.method, err, c.want)
		}
	}
}

func TestAnUnreadableMessageClosesThePeer(t *testing.T) {
	left := connect()
	if left.Receive([]byte("[object Object]")); left.Err() == nil {
		t.Error("the peer is still open")
	}
}
