package openai

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"loupe/core/chat"
	"loupe/core/internal/seeded"
	"loupe/core/internal/wire"
)

type sample struct{ api, body string }

func samples(t testing.TB) (all []sample) {
	cases := wireCases(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		all = append(all, sample{"chat", cases[name].Responses[0].Body})
	}
	for _, c := range slices.Concat(callCases, streamCases) {
		all = append(all, sample{"chat", c.body})
	}
	for _, c := range responsesCases {
		all = append(all, sample{"responses", c.body})
	}
	return all
}

// sameOutcome leaves out what depends on the reads: how much of the body was
// seen before the end, and how pieces of arguments were merged.
func sameOutcome(a, b outcome) bool {
	a.Raw, b.Raw, a.callPieces, b.callPieces = "", "", nil, nil
	return reflect.DeepEqual(a, b)
}

func TestAnySplitGivesTheSameReply(t *testing.T) {
	all := samples(t)
	seeded.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.IntRange(1, 200), 1, 20).Draw(t, "sizes")
		for _, s := range all {
			if whole, split := readBody(s.api, s.body), readBody(s.api, s.body, sizes...); !sameOutcome(whole, split) {
				t.Fatalf("%q:\nwhole %+v\nsplit %+v", s.body, whole, split)
			}
		}
	})
}

// watched is a reader that tells of each event that reaches it.
type watched struct {
	wire.Reader
	parsed func()
}

func (w watched) Read(event gjson.Result) error {
	defer w.parsed()
	return w.Reader.Read(event)
}

// readWatched is readBody with a call after each event that the shortcut did not take.
func readWatched(api, body string, parsed func(*wire.Assembly)) outcome {
	dialect := *dialects[api]
	dialect.NewReader = func(reply *wire.Assembly, request chat.Request) wire.Reader {
		return watched{dialects[api].NewReader(reply, request), func() { parsed(reply) }}
	}
	settings := wire.Settings{BaseURL: testBase, Fetch: streaming(api, strings.NewReader(body)).Fetch}
	return complete(context.Background(), wire.New(&dialect, settings), testRequest())
}

func FuzzEventStream(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.body, s.api == "responses", uint8(0))
	}
	f.Add(textStream("chat", 4), false, uint8(6))
	f.Add(textStream("responses", 4), true, uint8(6))
	f.Fuzz(func(t *testing.T, body string, useResponses bool, size uint8) {
		api := "chat"
		if useResponses {
			api = "responses"
		}
		whole, split := readBody(api, body), readBody(api, body, int(size)+1)
		if slow := readWatched(api, body, (*wire.Assembly).ForbidShortcut); !sameOutcome(whole, slow) {
			t.Fatalf("with the shortcut %+v\nwithout it        %+v", whole, slow)
		}
		if whole.err != nil && split.err != nil {
			return // the excerpts may differ with how much was read
		}
		if !sameOutcome(whole, split) || whole.text != whole.Message.Text || !utf8.ValidString(whole.summary()+whole.Message.Echo) {
			t.Fatalf("whole %+v\nsplit %+v", whole, split)
		}
		request := testRequest()
		request.Messages = append(request.Messages, &whole.Message)
		bodyOf(t, &Client{BaseURL: testBase, API: api}, request)
	})
}

// FuzzCallAssembly cuts the arguments of two calls into fragments, labels them
// in one of the ways that endpoints do, and expects the calls back.
func FuzzCallAssembly(f *testing.F) {
	for style := range uint8(7) {
		f.Add(`}{"`, "São", []byte{0, 4, 1, 9}, style)
	}
	f.Fuzz(func(t *testing.T, first, second string, cuts []byte, style uint8) {
		var chunks, want []string
		for i, text := range []string{first, second} {
			id, arguments := fmt.Sprint("id", i), string(wire.Object("n", i, "text", wire.Object("inner", text).JSON()).JSON())
			want = append(want, id+":f"+arguments)
			label := []struct {
				first, later int
				id, name     string
			}{{i, i, "", ""}, {i, i, id, "f"}, {0, 0, "", ""}, {-1, -1, "", ""}, {-1, -1, id, ""}, {i, 0, "", ""}, {i, i + 5, "", ""}}[style%7]
			chunks = append(chunks, callChunk(label.first, id, "f", ""))
			rest := []rune(arguments)
			for _, cut := range cuts {
				n := min(int(cut%16)+1, len(rest))
				chunks, rest = append(chunks, callChunk(label.later, label.id, label.name, string(rest[:n]))), rest[n:]
			}
			chunks = append(chunks, callChunk(label.later, label.id, label.name, string(rest)))
		}
		if got := readBody("chat", calling(chunks...)).summary(); got != strings.Join(want, " ") {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}

// textStream has chunks in OpenAI's shape, with its counter, clock and random padding.
func textStream(api string, chunks int) string {
	words := []string{" the", " weather", " in", " Oslo", " is", " mild", ",", " São", " today", `.\n\n`}
	var stream strings.Builder
	for i := range chunks {
		word, padding := words[i%len(words)], "Zq3xK9mWp2Lr"[i*7%12:]
		if api == "responses" {
			stream.WriteString(typed(fmt.Sprintf(
				`output_text.delta "sequence_number":%d,"item_id":"msg_0123456789abcdef0123456789abcdef","output_index":0,"content_index":0,"delta":"%s","logprobs":[],"obfuscation":"%s"`, i, word, padding)))
			continue
		}
		stream.WriteString(events(fmt.Sprintf(
			`{"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":"chat.completion.chunk","created":%d,"model":"some-model","system_fingerprint":"fp_0123456789",`+
				`"choices":[{"index":0,"delta":{"content":"%s"},"logprobs":null,"finish_reason":null}],"usage":null,"obfuscation":"%s"}`, 1_800_000_000+i/100, word, padding)))
	}
	if api == "responses" {
		return stream.String() + typed(bareEnd)
	}
	return stream.String() + events(finish("stop"), "[DONE]")
}

func TestOrdinaryChunksAreNotParsed(t *testing.T) {
	for _, api := range []string{"chat", "responses"} {
		parsed := 0
		got := readWatched(api, textStream(api, 1000), func(*wire.Assembly) { parsed++ })
		if want := strings.Repeat(" the weather in Oslo is mild, São today.\n\n", 100); got.text != want || got.err != nil || parsed > 20 {
			t.Errorf("%s: parsed %d events, and got %.100q (%v)", api, parsed, got.text, got.err)
		}
	}
}

func BenchmarkTextStream(b *testing.B) {
	for _, api := range []string{"chat", "responses"} {
		body := textStream(api, 20_000)
		b.Run(api, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				if got := complete(context.Background(), streaming(api, &pieces{text: body, sizes: []int{64 << 10}}), testRequest()); got.err != nil {
					b.Fatal(got.err)
				}
			}
		})
	}
}
