package openai

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/internal/wire"
	"loupe/core/schema"
	"loupe/internal/jsonutil"
)

// callSorter decides which call each streamed fragment belongs to. The format
// says "by index", but endpoints omit the index, repeat it, or get it wrong,
// and do the same with the id; so neither is trusted alone.
type callSorter struct {
	reply   *wire.Assembly
	offered []schema.Function
	drafts  []*sortedCall
	// latest finds a call by its index, its id or both. Under neither is the newest call.
	latest map[callKey]*sortedCall
	pieces wire.Unquoter
}

// callKey is how an event names a call. Either part may be missing.
type callKey struct{ index, id string }

type fragment struct {
	callKey
	name, arguments string
}

type sortedCall struct {
	*wire.DraftCall
	nesting jsonutil.Nesting
	// last is the latest piece of the arguments.
	last string
	// cumulative says that each piece so far has begun with the one before.
	cumulative bool
	idsVary    bool
}

func newCallSorter(reply *wire.Assembly, offered []schema.Function) *callSorter {
	return &callSorter{reply: reply, offered: offered, latest: map[callKey]*sortedCall{}}
}

// add takes a fragment of a streamed call.
func (s *callSorter) add(raw gjson.Result) { s.place(raw, s.owner) }

// addWhole takes a call of a message that was not streamed.
func (s *callSorter) addWhole(raw gjson.Result) {
	s.place(raw, func(fragment) *sortedCall { return nil })
}

func (s *callSorter) place(raw gjson.Result, owner func(fragment) *sortedCall) {
	function := raw.Get("function")
	if !function.IsObject() {
		function = raw
	}
	f := fragment{callKey: callKey{raw.Get("index").String(), raw.Get("id").String()}, name: function.Get("name").Str}
	if arguments := function.Get("arguments"); arguments.Type == gjson.String {
		f.arguments = s.pieces.Unquote(arguments)
	} else {
		f.arguments = arguments.String()
	}
	extra := raw.Get("extra_content")
	if f.id == "" && f.name == "" && f.arguments == "" && !extra.IsObject() {
		return
	}

	call := owner(f)
	if call == nil {
		call = &sortedCall{DraftCall: s.reply.StartCall(), cumulative: true}
		s.drafts = append(s.drafts, call)
		s.latest[callKey{}], s.latest[callKey{index: f.index}] = call, call
	}
	if call.ID == "" && f.id != "" {
		call.ID, s.latest[f.callKey], s.latest[callKey{id: f.id}] = f.id, call, call
	}
	call.idsVary = call.idsVary || f.id != "" && f.id != call.ID
	switch {
	case strings.HasPrefix(f.name, call.Name):
		call.Name = f.name
	case call.Arguments.Len() == 0: // the name itself comes in pieces
		call.Name += f.name
	}
	if f.arguments != "" {
		call.cumulative = call.cumulative && strings.HasPrefix(f.arguments, call.last)
		call.last = f.arguments
		call.nesting = call.nesting.After(f.arguments)
	}
	s.reply.Extend(call.DraftCall, f.arguments)
	if extra.IsObject() {
		call.Echo.Set("extra_content", json.RawMessage(extra.Raw))
	}
}

// owner returns the call that a fragment continues, or nil if it starts one.
func (s *callSorter) owner(f fragment) *sortedCall {
	switch {
	case len(s.drafts) == 0:
		return nil
	case f.name == "":
		return s.ownerOfNameless(f)
	}
	call := s.latest[f.callKey]
	if call == nil {
		if call = s.latest[callKey{index: f.index}]; call == nil || call.ID != "" && !call.continuedUnderNewID(f) {
			return nil
		}
	}
	if call.Name != "" && s.startsAnother(call, f) {
		return nil
	}
	return call
}

func (s *callSorter) ownerOfNameless(f fragment) *sortedCall {
	if f.id != "" {
		if call := cmp.Or(s.latest[f.callKey], s.latest[callKey{id: f.id}]); call != nil {
			return call
		}
	}
	atIndex, newest := s.latest[callKey{index: f.index}], s.latest[callKey{}]
	opens := strings.HasPrefix(f.arguments, "{")
	switch {
	case atIndex == nil && f.id != "" && f.arguments == "",
		atIndex == nil && opens && newest.nesting.Closed() && !newest.repeatedBy(f),
		f.index == "" && f.id != "" && opens && newest.nesting.Closed() && !newest.repeatedBy(f):
		return nil // a call whose name is yet to come
	case atIndex == nil,
		f.arguments != "" && atIndex.nesting.Closed() && !atIndex.repeatedBy(f) && !newest.nesting.Closed():
		return newest // the index is wrong
	}
	return atIndex
}

// startsAnother tells a second call under the same index and id from a server
// that repeats the name on every fragment, or the whole call at the end.
func (s *callSorter) startsAnother(call *sortedCall, f fragment) bool {
	opens := strings.HasPrefix(f.arguments, "{")
	if f.name == call.Name {
		return opens && call.nesting.Closed() && !call.repeatedBy(f)
	}
	return call.Arguments.Len() > 0 || opens || s.offers(call.Name) && s.offers(f.name)
}

func (s *callSorter) offers(name string) bool {
	return slices.ContainsFunc(s.offered, func(function schema.Function) bool { return function.Name == name })
}

// repeatedBy says whether a fragment sends the arguments again, or sends them
// in place of an empty placeholder.
func (c *sortedCall) repeatedBy(f fragment) bool {
	written := c.Arguments.String()
	return written == "{}" || len(f.arguments) > 1 && strings.HasPrefix(written, f.arguments) && strings.HasSuffix(f.arguments, "}") ||
		wire.IsJSONObject(f.arguments) && wire.SameJSON(written, f.arguments)
}

// continuedUnderNewID recognises a server that makes up an id for every fragment.
func (c *sortedCall) continuedUnderNewID(f fragment) bool {
	if f.name != c.Name || f.arguments == "" || c.nesting.Closed() {
		return false
	}
	return c.idsVary || !strings.HasPrefix(f.arguments, "{") || c.Arguments.Len() == 0 && !wire.IsJSON(f.arguments)
}

// finish settles the calls whose every piece repeated all before it.
func (s *callSorter) finish() {
	s.reply.Flush()
	for _, call := range s.drafts {
		written := call.Arguments.String()
		before := strings.TrimSuffix(written, call.last)
		if call.cumulative && before != "" && !s.reply.CutOff() && wire.IsJSONObject(call.last) && !wire.IsJSON(before) && !wire.IsJSON(written) {
			call.Arguments.Replace(call.last)
			s.reply.Notice("The arguments of %s were sent again with every piece, and were mended.", call.Name)
		}
	}
}
