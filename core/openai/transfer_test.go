package openai

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"loupe/core/chat"
	"loupe/core/fetch"
	"loupe/internal/cost"
)

// lingering returns a client whose endpoint sends a part every minute, and then
// nothing, with the connection left open.
func lingering(parts ...string) *Client {
	return &Client{BaseURL: testBase, Fetch: func(ctx context.Context, _ fetch.Request) (*fetch.Response, error) {
		if len(parts) == 0 {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		body, server := io.Pipe()
		context.AfterFunc(ctx, func() { server.CloseWithError(ctx.Err()) })
		go func() {
			for _, part := range parts {
				select {
				case <-time.After(time.Minute):
					_, _ = io.WriteString(server, part) // fails only once the client has left
				case <-ctx.Done():
				}
			}
		}()
		return &fetch.Response{Status: 200, Body: body}, nil
	}}
}

func TestSilence(t *testing.T) {
	for _, c := range []struct {
		name, api string
		parts     []string
		want      string
		after     time.Duration
	}{
		{"before the response", "chat", nil, "stalled", 2 * time.Minute},
		{"within the reply", "chat", []string{hi, ": alive\n\n", hi}, "stalled", 5 * time.Minute},
		{"after the finish reason", "chat", []string{hi + events(finish("stop"))}, "Hi", time.Minute + closingPatience},
		{"after the end marker", "chat", []string{hi + events("[DONE]")}, "Hi", time.Minute},
		{"after a finished response", "responses", []string{fullResponseStream}, "Looking.", time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, start := lingering(c.parts...), time.Now()
			client.API = c.api
			if got := complete(t.Context(), client, testRequest()).summary(); !strings.Contains(got, c.want) || time.Since(start) != c.after {
				t.Errorf("%s: got %s after %v", c.name, got, time.Since(start))
			}
		})
	}
}

func TestASlowConsumerIsNotAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reply, err := lingering(hi, done.Body).Complete(t.Context(), testRequest(), func(chat.Progress) { time.Sleep(time.Hour) })
		if err != nil || reply.Message.Text != "HiDone." {
			t.Errorf("got %q, %v", reply.Message.Text, err)
		}
	})
}

func TestCancelKeepsWhatHasArrived(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(90*time.Second, cancel)
		if got := complete(ctx, lingering(hi, done.Body), testRequest()); !errors.Is(got.err, context.Canceled) || got.text != "Hi" || got.Raw != hi {
			t.Errorf("got %+v", got)
		}
	})
}

func TestABrokenConnection(t *testing.T) {
	for body, want := range map[string]string{
		hi:                          "error: the stream was cut before the reply was complete: reset",
		hi + events(finish("stop")): "Hi",
	} {
		client := streaming("chat", iotest.DataErrReader(io.MultiReader(strings.NewReader(body), iotest.ErrReader(errors.New("reset")))))
		if got := complete(t.Context(), client, testRequest()).summary(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// endless repeats its text for ever, a network packet at a time.
type endless struct {
	text string
	sent int
}

func (e *endless) Read(into []byte) (int, error) {
	n := copy(into[:min(len(into), 1500)], e.text[e.sent%len(e.text):])
	e.sent += n
	return n, nil
}

func TestEndlessRepliesStopAtALimit(t *testing.T) {
	filler := strings.Repeat("x", 4000)
	for _, c := range []struct {
		name, opening, repeated string
		megabytes               int
	}{
		{"one line", "data: ", filler, 8},
		{"one event", "", "data: " + filler + "\n", 8},
		{"text", events(finish("stop")), events(say(filler)), 64},
		{"a whole reply", `{"a":"`, filler, 64},
	} {
		body := &endless{text: c.repeated}
		var got outcome
		spent := cost.Allocated(func() {
			got = complete(t.Context(), streaming("chat", io.MultiReader(strings.NewReader(c.opening), body)), testRequest())
		})
		wantError(t, got.err, fmt.Sprintf("limit of %d MB", c.megabytes))
		if body.sent > (c.megabytes+1)<<20 || spent > 20*body.sent || len(got.Raw) > 2*evidenceEndBytes+100 {
			t.Errorf("%s: read %d bytes, allocated %d, kept %d", c.name, body.sent, spent, len(got.Raw))
		}
	}
}

func TestManyCallsCostLittleEach(t *testing.T) {
	const count = 5000
	var chunks []string
	for i := range count {
		chunks = append(chunks, callChunk(i, fmt.Sprint("id", i), "f", `{"a":`), callChunk(i, "", "", "1}"))
	}
	body := calling(chunks...)
	var got outcome
	if spent := cost.Allocated(func() { got = readBody("chat", body, 100) }); len(got.Message.Calls) != count || spent > 100*len(body) {
		t.Errorf("got %d calls (%v), allocating %d for %d bytes", len(got.Message.Calls), got.err, spent, len(body))
	}
}

func TestTheEvidenceOfALongReplyIsItsEnds(t *testing.T) {
	body := events(say("first")) + strings.Repeat(hi, 20_000) + events(say("last"), "[DONE]")
	head, tail, _ := strings.Cut(readBody("chat", body, 1000).Raw, "\n[… ")
	gap, tail, _ := strings.Cut(tail, " bytes not kept …]\n")
	if !strings.HasPrefix(body, head) || !strings.HasSuffix(body, tail) || min(len(head), len(tail)) < evidenceEndBytes-100 || gap != fmt.Sprint(len(body)-len(head)-len(tail)) {
		t.Errorf("kept %d and %d of %d bytes, and reports a gap of %s", len(head), len(tail), len(body), gap)
	}
}
