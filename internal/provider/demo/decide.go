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
	stepBreak   = regexp.MustCompile(`(?i)[,;.]?\s+(?:and\s+)?then,?\s+`)
	clauseBreak = regexp.MustCompile(`(?i)[,;]?\s+and\s+(?:also\s+)?|[;?.!]\s+`)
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
	plan := planFor(prompt, tools, choice.Str == "required")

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
	return reply{text: excuse(tools, choice.Str == "none")}
}

// planFor returns the calls of each turn.
func planFor(prompt string, tools []gjson.Result, mustCall bool) [][]call {
	if calls := callsOnPassage(prompt, tools); calls != nil {
		return [][]call{calls}
	}
	var plan [][]call
	for _, step := range splitOutsideQuotes(prompt, stepBreak) {
		plan = append(plan, turnsOf(step.text, callsFor(step.text, tools))...)
	}
	if plan != nil {
		return plan
	}
	fallback := slices.IndexFunc(tools, takesAnyText)
	if len(tools) == 1 || mustCall && len(tools) > 0 {
		fallback = 0
	}
	if fallback < 0 {
		return nil
	}
	return turnsOf(prompt, fill(tools[fallback], prompt, ""))
}

func turnsOf(step string, calls []call) [][]call {
	if asksOneByOne(step) {
		return slices.Collect(slices.Chunk(calls, 1))
	}
	return slices.Collect(slices.Chunk(calls, max(1, len(calls))))
}

func asksOneByOne(text string) bool {
	return oneByOne.MatchString(quotedPattern.ReplaceAllString(text, " "))
}

// callsOnPassage hands a passage, whole, to the tool that the words before it
// ask for. A passage is not read for further requests.
func callsOnPassage(prompt string, tools []gjson.Result) []call {
	parts := splitOutsideQuotes(prompt, passageBreak)
	if len(parts) < 2 {
		return nil
	}
	request, passage := prompt[:parts[1].from], strings.TrimSpace(prompt[parts[1].from:])
	tool, _ := bestTool(request, tools)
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
func callsFor(step string, tools []gjson.Result) []call {
	var calls []call
	var chosen gjson.Result
	from, to := 0, 0
	for _, clause := range splitOutsideQuotes(step, clauseBreak) {
		best, score := bestTool(clause.text, tools)
		if chosen.Exists() && score >= nameWeight {
			calls, from = append(calls, fill(chosen, step[from:to], step[:from])...), clause.from
			chosen = best
		}
		if to = clause.from + len(clause.text); !chosen.Exists() && score > 0 {
			chosen = best
		}
	}
	if chosen.Exists() {
		calls = append(calls, fill(chosen, step[from:to], step[:from])...)
	}
	return calls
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

func bestTool(text string, tools []gjson.Result) (best gjson.Result, bestScore int) {
	asked := stems(quotedPattern.ReplaceAllString(text, " "))
	for _, tool := range tools {
		name := stems(tool.Get("name").Str)
		rest := stems(tool.Get("description").Str + " " + tool.Get("parameters.properties.@keys").Raw + " " +
			tool.Get("parameters.properties.@values.#.description").Raw + " " + tool.Get("parameters.properties.@values.#.enum").Raw)
		score := 0
		for word := range asked {
			switch {
			case name[word]:
				score += nameWeight
			case rest[word]:
				score++
			}
		}
		if score > bestScore {
			best, bestScore = tool, score
		}
	}
	return best, bestScore
}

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
