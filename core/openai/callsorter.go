package openai

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/core/schema"
)

// callSorter decides which call each streamed fragment belongs to. The format
// says "by index", but endpoints omit the index, repeat it, or get it wrong,
// and do the same with the id; so neither is trusted alone.
type callSorter struct {
	reply   *assembly
	offered []schema.Function
	drafts  []*sortedCall
	// latest finds a call by its index, its id or both. Under neither is the newest call.
	latest map[callKey]*sortedCall
	pieces unquoter
}

// callKey is how an event names a call. Either part may be missing.
type callKey struct{ index, id string }

type fragment struct {
	callKey
	name, arguments string
}

type sortedCall struct {
	*draftCall
	nesting nesting
	// last is the latest piece of the arguments.
	last string
	// cumulative says that each piece so far has begun with the one before.
	cumulative bool
	idsVary    bool
}

func newCallSorter(reply *assembly, offered []schema.Function) *callSorter {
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
		f.arguments = s.pieces.unquote(arguments)
	} else {
		f.arguments = arguments.String()
	}
	extra := raw.Get("extra_content")
	if f.id == "" && f.name == "" && f.arguments == "" && !extra.IsObject() {
		return
	}

	call := owner(f)
	if call == nil {
		call = &sortedCall{draftCall: s.reply.startCall(), cumulative: true}
		s.drafts = append(s.drafts, call)
		s.latest[callKey{}], s.latest[callKey{index: f.index}] = call, call
	}
	if call.id == "" && f.id != "" {
		call.id, s.latest[f.callKey], s.latest[callKey{id: f.id}] = f.id, call, call
	}
	call.idsVary = call.idsVary || f.id != "" && f.id != call.id
	switch {
	case strings.HasPrefix(f.name, call.name):
		call.name = f.name
	case call.arguments.Len() == 0: // the name itself comes in pieces
		call.name += f.name
	}
	if f.arguments != "" {
		call.cumulative = call.cumulative && strings.HasPrefix(f.arguments, call.last)
		call.last = f.arguments
		call.nesting.scan(f.arguments)
	}
	s.reply.extend(call.draftCall, f.arguments)
	if extra.IsObject() {
		call.echo.Set("extra_content", json.RawMessage(extra.Raw))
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
		if call = s.latest[callKey{index: f.index}]; call == nil || call.id != "" && !call.continuedUnderNewID(f) {
			return nil
		}
	}
	if call.name != "" && s.startsAnother(call, f) {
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
		atIndex == nil && opens && newest.nesting.closed() && !newest.repeatedBy(f),
		f.index == "" && f.id != "" && opens && newest.nesting.closed() && !newest.repeatedBy(f):
		return nil // a call whose name is yet to come
	case atIndex == nil,
		f.arguments != "" && atIndex.nesting.closed() && !atIndex.repeatedBy(f) && !newest.nesting.closed():
		return newest // the index is wrong
	}
	return atIndex
}

// startsAnother tells a second call under the same index and id from a server
// that repeats the name on every fragment, or the whole call at the end.
func (s *callSorter) startsAnother(call *sortedCall, f fragment) bool {
	opens := strings.HasPrefix(f.arguments, "{")
	if f.name == call.name {
		return opens && call.nesting.closed() && !call.repeatedBy(f)
	}
	return call.arguments.Len() > 0 || opens || s.offers(call.name) && s.offers(f.name)
}

func (s *callSorter) offers(name string) bool {
	for _, function := range s.offered {
		if function.Name == name {
			return true
		}
	}
	return false
}

// repeatedBy says whether a fragment sends the arguments again, or sends them
// in place of an empty placeholder.
func (c *sortedCall) repeatedBy(f fragment) bool {
	written := c.arguments.String()
	return written == "{}" || len(f.arguments) > 1 && strings.HasPrefix(written, f.arguments) && strings.HasSuffix(f.arguments, "}") ||
		isJSONObject(f.arguments) && sameJSON(written, f.arguments)
}

// continuedUnderNewID recognises a server that makes up an id for every fragment.
func (c *sortedCall) continuedUnderNewID(f fragment) bool {
	if f.name != c.name || f.arguments == "" || c.nesting.closed() {
		return false
	}
	return c.idsVary || !strings.HasPrefix(f.arguments, "{") || c.arguments.Len() == 0 && !isJSON(f.arguments)
}

// finish settles the calls whose every piece repeated all before it.
func (s *callSorter) finish() {
	s.reply.flush()
	for _, call := range s.drafts {
		written := call.arguments.String()
		before := strings.TrimSuffix(written, call.last)
		if call.cumulative && before != "" && !s.reply.cutOff() && isJSONObject(call.last) && !isJSON(before) && !isJSON(written) {
			call.arguments.replace(call.last)
			s.reply.notice("The arguments of %s were sent again with every piece, and were mended.", call.name)
		}
	}
}
