package importer

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"loupe/internal/arguments"
	"loupe/internal/diag"
	"loupe/internal/suggest"
)

// Problem is something wrong with a conversation. An error is one for which endpoints refuse the request.
type Problem struct {
	diag.Diagnostic
	// At is the position of the message among the project's, which the reply's follow.
	At int `json:"at"`
	// CallID is set if it is about one of the message's calls.
	CallID string `json:"call_id,omitempty"`
}

// signingModel matches the models that refuse a call of the present turn without its thought signature.
var signingModel = regexp.MustCompile(`gemini-([3-9]|\d\d)`)

// review gathers the problems of a conversation.
type review struct {
	*conversation
	found []Problem
}

func (r *review) report(severity diag.Severity, at int, callID, format string, args ...any) {
	text := fmt.Sprintf("Message %d: ", r.messages[at].number) + fmt.Sprintf(format, args...)
	r.found = append(r.found, Problem{diag.Diagnostic{Severity: severity, Message: text}, at, callID})
}

func (c *conversation) problems() []Problem {
	r := review{c, []Problem{}}
	r.checkPairs()
	r.checkSignatures()
	for at, m := range c.messages {
		for _, asked := range m.calls {
			r.checkCall(at, asked)
		}
	}
	if c.refusal != "" {
		r.report(diag.Warning, c.asked-1, "", "the endpoint refused the request that ends here: %.500s", c.refusal)
	}
	slices.SortStableFunc(r.found, func(a, b Problem) int { return a.At - b.At })
	return r.found
}

// checkPairs holds that each call has an id of its own, and one result before the conversation goes on.
func (r *review) checkPairs() {
	madeAt, answered := map[string]int{}, map[string]bool{}
	var open []*call
	openAt := 0
	closeTurn := func() {
		for _, asked := range open {
			if openAt >= r.asked {
				r.report(diag.Hint, openAt, asked.id, "the log ends before the call %.80s of %.80s has a result.", asked.id, asked.name)
			} else {
				r.report(diag.Error, openAt, asked.id, "the call %.80s of %.80s has no result directly after it.", asked.id, asked.name)
			}
		}
	}
	for at, m := range r.messages {
		if m.role != "tool" {
			closeTurn()
			open, openAt = slices.Clone(m.calls), at
			for _, asked := range m.calls {
				if first, repeated := madeAt[asked.id]; repeated {
					r.report(diag.Error, at, asked.id, "the call id %.80s is repeated: message %d has it already.", asked.id, r.messages[first].number)
				}
				madeAt[asked.id], answered[asked.id] = at, false
			}
			continue
		}
		first, made := madeAt[m.callID]
		switch i := slices.IndexFunc(open, func(asked *call) bool { return asked.id == m.callID }); {
		case i >= 0:
			open, answered[m.callID] = slices.Delete(open, i, i+1), true
		case answered[m.callID]:
			r.report(diag.Error, at, "", "this is a second result for the call %.80s.", m.callID)
		case made:
			r.report(diag.Error, at, "", "the result for %.80s comes too late: it must directly follow message %d.", m.callID, r.messages[first].number)
		case m.callID == "":
			r.report(diag.Error, at, "", "this result has no id, and no call of %.80q waits for one.", m.tool)
		case !r.continuesStored():
			r.report(diag.Error, at, "", "the result for %.80s has no call before it.", m.callID)
		}
	}
	closeTurn()
}

func (r *review) checkCall(at int, asked *call) {
	given, err := arguments.Parse(asked.arguments)
	if err != nil {
		r.report(diag.Error, at, asked.id, "in the call %.80s of %.80s, %v. Loupe sends {} in their place.", asked.id, asked.name, err)
	}
	switch i := r.tools.index(asked.name); {
	case len(r.tools.list) == 0:
	case i < 0:
		var names []string
		for _, t := range r.tools.list {
			names = append(names, t.Name)
		}
		unknown := suggest.Unknown(asked.name, names, "the call %.80s is of an unknown tool: the request does not offer %.80s.", asked.id, asked.name)
		r.report(diag.Warning, at, asked.id, "%v", unknown)
	case err == nil:
		checker := r.tools.schemas.of(r.tools.list[i].Parameters).checker
		if checker == nil {
			return
		}
		if _, changes, err := checker.Check(given, true); err != nil {
			r.report(diag.Warning, at, asked.id, "the arguments of the call %.80s break the schema of %s: %.400v.", asked.id, asked.name, err)
		} else if len(changes) > 0 {
			r.report(diag.Warning, at, asked.id, "the arguments of the call %.80s fit the schema of %s only once mended: %.400s.", asked.id, asked.name, changes[0])
		}
	}
}

// checkSignatures holds that thinking is signed, and so is the first call of each of Gemini's steps since the last prompt.
func (r *review) checkSignatures() {
	isSigned := func(asked *call) bool {
		return gjson.GetBytes(asked.extra.Get("extra_content"), "google.thought_signature").Str != ""
	}
	severity, isGemini := diag.Warning, r.form == geminiForm && r.model.ID == ""
	if signingModel.MatchString(r.model.ID) {
		severity, isGemini = diag.Error, true
	}
	for at, m := range slices.Backward(r.messages[:r.asked]) {
		if isGemini = isGemini && m.role != "user"; isGemini && len(m.calls) > 0 && !isSigned(m.calls[0]) && m.extra.Get("reasoning_details") == nil {
			r.report(severity, at, m.calls[0].id, "the call %.80s of %.80s has no thought signature, which Gemini 3 and later demand back.", m.calls[0].id, m.calls[0].name)
		}
		if m.unsigned {
			r.report(diag.Error, at, "", "its thinking has no signature, which the endpoint demands back.")
		}
	}
}
