package openai

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// callSorter decides which call each streamed fragment belongs to. The format
// says "by index", but endpoints omit the index, repeat it, or get it wrong,
// and do the same with the id; so neither is trusted alone.
type callSorter struct {
	reply *assembly
	// whole says that the fragments are those of a message that was not streamed.
	whole  bool
	drafts []*sortedCall
}

type sortedCall struct {
	*draftCall
	index string
	// last is the latest piece of the arguments, and lastStart where it began.
	last      string
	lastStart int
	// cumulative says that each piece so far has begun with the one before.
	cumulative bool
}

type fragment struct{ index, id, name, arguments string }

func (s *callSorter) add(raw gjson.Result) {
	arguments := raw.Get("function.arguments")
	f := fragment{index: raw.Get("index").String(), id: raw.Get("id").String(), name: raw.Get("function.name").Str, arguments: arguments.Str}
	if arguments.Type == gjson.JSON {
		f.arguments = arguments.Raw
	}
	extra := raw.Get("extra_content")
	if f.id == "" && f.name == "" && f.arguments == "" && !extra.Exists() {
		return
	}

	call := s.owner(f)
	if call == nil {
		call = &sortedCall{draftCall: &draftCall{}, index: f.index, cumulative: true}
		s.drafts, s.reply.calls = append(s.drafts, call), append(s.reply.calls, call.draftCall)
	}
	call.id = cmp.Or(call.id, f.id)
	switch {
	case strings.HasPrefix(f.name, call.name):
		call.name = f.name
	case call.arguments.Len() == 0: // the name itself comes in pieces
		call.name += f.name
	}
	if f.arguments != "" {
		call.cumulative = call.cumulative && strings.HasPrefix(f.arguments, call.last)
		call.last, call.lastStart = f.arguments, call.arguments.Len()
		call.arguments.WriteString(f.arguments)
	}
	if extra.IsObject() {
		call.echo.Set("extra_content", json.RawMessage(extra.Raw))
	}
}

// owner returns the call that a fragment continues, or nil if it starts one.
func (s *callSorter) owner(f fragment) *sortedCall {
	if s.whole || len(s.drafts) == 0 {
		return nil
	}
	latest := func(matches func(*sortedCall) bool) *sortedCall {
		for _, call := range slices.Backward(s.drafts) {
			if matches(call) {
				return call
			}
		}
		return nil
	}
	sameID := func(call *sortedCall) bool { return f.id != "" && call.id == f.id }
	sameIndex := func(call *sortedCall) bool { return f.index == "" || call.index == f.index }
	call := latest(func(call *sortedCall) bool { return sameID(call) && sameIndex(call) })

	if f.name == "" { // only a name can start a call
		if call == nil {
			call = latest(sameID)
		}
		if call == nil && f.id != "" && f.arguments == "" && latest(sameIndex) == nil {
			return nil // an id ahead of its name
		}
		return cmp.Or(call, latest(sameIndex), s.drafts[len(s.drafts)-1])
	}
	if call == nil {
		call = latest(func(call *sortedCall) bool { return sameIndex(call) && (f.id == "" || call.id == "") })
	}
	if call != nil && call.name != "" && startsAnother(call, f) {
		return nil
	}
	return call
}

// startsAnother tells a second call under the same index and id from a server
// that repeats the name on every fragment, or the whole call at the end.
func startsAnother(call *sortedCall, f fragment) bool {
	written := call.arguments.String()
	if f.name != call.name {
		return written != "" || strings.HasPrefix(f.arguments, "{")
	}
	return strings.HasPrefix(f.arguments, "{") && written != "{}" && !strings.HasPrefix(written, f.arguments) && isJSON(written)
}

// finish settles the calls whose every piece repeated all before it.
func (s *callSorter) finish() {
	s.reply.flush()
	for _, call := range s.drafts {
		if before := call.arguments.String()[:call.lastStart]; call.cumulative && before != "" && isJSON(call.last) && !isJSON(before) && !isJSON(before+call.last) {
			call.arguments.Reset()
			call.arguments.WriteString(call.last)
			call.arguments.news()
			s.reply.notice("The arguments of %s were sent again with every piece, and were mended.", call.name)
		}
	}
}
