package demo

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxCalls       = 12
	maxPromptBytes = 20_000
)

var (
	// "…, then …" asks for a call in a later turn, and "… and …" in the same one.
	stepBreak     = regexp.MustCompile(`(?i)[,;.]?\s+(?:and\s+)?then,?\s+`)
	clauseBreak   = regexp.MustCompile(`(?i)[,;]?\s+and\s+(?:also\s+)?|[;?.!]\s+`)
	sentenceBreak = regexp.MustCompile(`[?.!]\s+`)
	// "… one by one" gives each call a turn of its own.
	oneByOne = regexp.MustCompile(`(?i),?\s+(?:in sequence|sequentially|in turn|one by one|one at a time|one after (?:another|the other))\b`)
	// What follows a colon, a line's end or "… this text?" may be a passage to work on.
	passageBreak = regexp.MustCompile(`(?i):\s+|\n\s*|\b(?:this|these|following) \w+[?.]\s+`)
)

// decide answers a Chat Completions request.
func decide(request gjson.Result) reply {
	messages := request.Get("messages").Array()
	asked := 0
	for i, message := range messages {
		if message.Get("role").Str == "user" {
			asked = i
		}
	}
	var prompt string
	var since []gjson.Result
	if len(messages) > 0 {
		content := messages[asked].Get("content")
		prompt, since = fmt.Sprintf("%.*s", maxPromptBytes, cmp.Or(content.Str, content.Get("0.text").Str)), messages[asked+1:]
	}

	tools := request.Get("tools.#.function").Array()
	choice := request.Get("tool_choice")
	if named := choice.Get("function.name").Str; named != "" {
		tools = slices.DeleteFunc(tools, func(tool gjson.Result) bool { return tool.Get("name").Str != named })
	}
	plan := planFor(prompt, tools, choice.Str == "required" || choice.IsObject())

	done := 0
	for _, message := range since {
		if message.Get("role").Str == "assistant" {
			done++
		}
	}
	switch {
	case done < len(plan) && choice.Str != "none":
		return reply{calls: plan[done][:min(len(plan[done]), maxCalls)]}
	case done > 0:
		return reply{text: report(since, len(slices.Concat(plan[min(done, len(plan)):]...)))}
	}
	return reply{text: excuse(prompt, tools, choice.Str == "none")}
}

// planFor returns the calls of each turn.
func planFor(prompt string, tools []gjson.Result, mustCall bool) [][]call {
	if calls := callsOnPassage(prompt, tools); calls != nil {
		return [][]call{calls}
	}
	var plan [][]call
	for _, step := range splitOutsideQuotes(prompt, stepBreak) {
		plan = append(plan, turnsOf(step.text, callsFor(prompt, step, tools))...)
	}
	if plan != nil {
		return plan
	}
	for _, tool := range tools {
		isOnly, effect := len(tools) == 1, effectOf(tool)
		if isOnly && (mustCall || effect != changes) || effect == reads && (mustCall || takesAnyText(tool)) {
			return turnsOf(prompt, fill(tool, prompt, ""))
		}
	}
	return nil
}

func turnsOf(step string, calls []call) [][]call {
	if asksOneByOne(step) {
		return slices.Collect(slices.Chunk(calls, 1))
	}
	return slices.Collect(slices.Chunk(calls, max(1, len(calls))))
}

func asksOneByOne(text string) bool {
	return oneByOne.MatchString(unquoted(text))
}

// callsOnPassage hands a passage, whole, to the tool that the words before it
// ask for. A passage is not read for further requests.
func callsOnPassage(prompt string, tools []gjson.Result) []call {
	parts := splitOutsideQuotes(prompt, passageBreak)
	if len(parts) < 2 {
		return nil
	}
	request, passage := prompt[:parts[1].from], strings.TrimSpace(prompt[parts[1].from:])
	tool, _ := bestTool(request, request, tools)
	if passage == "" || !takesPassage(tool) || quotedPattern.MatchString(request) || stepBreak.MatchString(request) {
		return nil
	}
	if at := quotedPattern.FindStringIndex(passage); at != nil && at[0] == 0 {
		return nil // the quotes say where it ends
	}
	f := newFiller(tool, request)
	f.passage = passage
	return []call{f.call()}
}

// callsFor gives each clause to its best tool. A clause that suits no other
// tool continues the one before, so "Oslo and Lima" stays together.
func callsFor(prompt string, of part, tools []gjson.Result) []call {
	step := of.text
	var calls []call
	var chosen gjson.Result
	from, to := 0, 0
	for _, clause := range splitOutsideQuotes(step, clauseBreak) {
		sentence := sentenceAt(prompt, of.from+clause.from)
		best, score := bestTool(clause.text, sentence.text, tools)
		isNewSubject := effectOf(chosen) == changes && (sentence.from == of.from+clause.from || changesSubject(clause.text))
		if chosen.Exists() && (score >= nameWeight || isNewSubject) {
			calls, from = append(calls, fill(chosen, step[from:to], step[:from])...), clause.from
			chosen = best
		}
		if to = clause.from + len(clause.text); !chosen.Exists() && score > 0 {
			if chosen = best; effectOf(chosen) == changes {
				from = clause.from // the values before it are of something else
			}
		}
	}
	if chosen.Exists() {
		calls = append(calls, fill(chosen, step[from:to], step[:from])...)
	}
	return calls
}

func sentenceAt(prompt string, at int) (sentence part) {
	for _, next := range splitOutsideQuotes(prompt, sentenceBreak) {
		if next.from <= at {
			sentence = next
		}
	}
	return sentence
}

// part is a piece of a text, and where in that it starts.
type part struct {
	text string
	from int
}

func splitOutsideQuotes(text string, separator *regexp.Regexp) []part {
	quoted := quotedPattern.FindAllStringIndex(text, -1)
	var parts []part
	from := 0
	for _, at := range separator.FindAllStringIndex(text, maxCalls) {
		if !slices.ContainsFunc(quoted, func(span []int) bool { return span[0] <= at[0] && at[0] < span[1] }) {
			parts, from = append(parts, part{text[from:at[0]], from}), at[1]
		}
	}
	return append(parts, part{text[from:], from})
}

const nameWeight = 3

// bestTool returns the tool that shares the most words with a clause, among those that may be chosen for it.
func bestTool(clause, sentence string, tools []gjson.Result) (best gjson.Result, bestScore int) {
	clause, sentence = unquoted(clause), unquoted(sentence)
	asked, tied := stems(clause), false
	for _, tool := range tools {
		switch score := sharedWords(asked, tool); {
		case score == 0 || score < bestScore || !mayChoose(tool, clause, sentence):
		case score > bestScore:
			best, bestScore, tied = tool, score, false
		default:
			tied = true
		}
	}
	if tied && effectOf(best) == changes {
		return gjson.Result{}, 0
	}
	return best, bestScore
}

func sharedWords(asked map[string]bool, tool gjson.Result) (score int) {
	name, other := wordsOf(tool)
	for word := range asked {
		switch {
		case name[word]:
			score += nameWeight
		case other[word]:
			score++
		}
	}
	return score
}

// wordsOf returns the stems of a tool's name, and those of the rest of its schema.
func wordsOf(tool gjson.Result) (name, other map[string]bool) {
	return stems(camelCase.ReplaceAllString(tool.Get("name").Str, "$1 $2")), stems(tool.Get("description").Str + " " +
		tool.Get("parameters.properties.@keys").Raw + " " + tool.Get("parameters.properties.@values.#.description").Raw + " " +
		tool.Get("parameters.properties.@values.#.enum").Raw)
}

func unquoted(text string) string { return quotedPattern.ReplaceAllString(text, " ") }

// takesAnyText finds a tool, such as a search, to which any prompt can be handed.
func takesAnyText(tool gjson.Result) bool {
	return slices.ContainsFunc(tool.Get("parameters.required").Array(), func(name gjson.Result) bool {
		return strings.HasSuffix(name.Str, "query") || name.Str == "task"
	})
}

// takesPassage finds a tool that works on a text, as a query or a task does not.
func takesPassage(tool gjson.Result) bool {
	return !takesAnyText(tool) && slices.ContainsFunc(tool.Get("parameters.required").Array(), func(name gjson.Result) bool {
		return phraseName.MatchString(name.Str)
	})
}
