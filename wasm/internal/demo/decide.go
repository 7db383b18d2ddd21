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
	maxQuotedRunes = 1500
)

var (
	// "…, then …" asks for a call in a later turn, and "… and …" in the same one.
	stepBreak   = regexp.MustCompile(`(?i)[,;.]?\s+(?:and\s+)?then,?\s+`)
	clauseBreak = regexp.MustCompile(`(?i)[,;]?\s+and\s+(?:also\s+)?|[;?.!]\s+`)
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
	var plan [][]call
	for _, step := range splitOutsideQuotes(prompt, stepBreak) {
		if calls := callsFor(step, tools); calls != nil {
			plan = append(plan, calls)
		}
	}
	if plan == nil && len(tools) > 0 && (len(tools) == 1 || choice.Str == "required") {
		plan = [][]call{fill(tools[0], prompt)}
	}
	if plan == nil {
		if i := slices.IndexFunc(tools, takesAnyText); i >= 0 {
			plan = [][]call{fill(tools[i], prompt)}
		}
	}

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
		return reply{text: report(since)}
	}
	return reply{text: excuse(tools, choice.Str == "none")}
}

// callsFor gives each clause to its best tool. A clause that suits no other
// tool continues the one before, so "Oslo and Lima" stays together.
func callsFor(step string, tools []gjson.Result) []call {
	var calls []call
	var text string
	var chosen gjson.Result
	for _, clause := range splitOutsideQuotes(step, clauseBreak) {
		best, score := bestTool(clause, tools)
		if chosen.Exists() && score >= nameWeight {
			calls, text = append(calls, fill(chosen, text)...), ""
			chosen = best
		}
		if text = strings.TrimPrefix(text+" and "+clause, " and "); !chosen.Exists() && score > 0 {
			chosen = best
		}
	}
	if chosen.Exists() {
		calls = append(calls, fill(chosen, text)...)
	}
	return calls
}

func splitOutsideQuotes(text string, separator *regexp.Regexp) []string {
	quoted := quotedPattern.FindAllStringIndex(text, -1)
	var parts []string
	from := 0
	for _, at := range separator.FindAllStringIndex(text, maxCalls) {
		if !slices.ContainsFunc(quoted, func(span []int) bool { return span[0] <= at[0] && at[0] < span[1] }) {
			parts, from = append(parts, text[from:at[0]]), at[1]
		}
	}
	return append(parts, text[from:])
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

func report(messages []gjson.Result) string {
	names := map[string]string{}
	parts := []string{"*Simulated answer.*"}
	for _, message := range messages {
		for _, made := range message.Get("tool_calls").Array() {
			names[made.Get("id").Str] = made.Get("function.name").Str
		}
		if message.Get("role").Str == "tool" {
			parts = append(parts, describe(names[message.Get("tool_call_id").Str], message.Get("content").Str))
		}
	}
	return strings.Join(parts, "\n\n")
}

func describe(name, result string) string {
	if failure, failed := strings.CutPrefix(result, "Error: "); failed {
		return fmt.Sprintf("`%s` failed: %s", name, literal(failure))
	}
	if fields := gjson.Parse(result); gjson.Valid(result) && fields.IsObject() && len(result) < maxQuotedRunes && result != "{}" {
		lines := []string{fmt.Sprintf("`%s` returned:\n", name)}
		for key, value := range fields.ForEach {
			lines = append(lines, fmt.Sprintf("- **%s**: %s", literal(key.Str), literal(value.String())))
		}
		return strings.Join(lines, "\n")
	}
	return fmt.Sprintf("`%s` returned: %s", name, literal(result))
}

var markdownSigns = regexp.MustCompile("[\\\\`*\\[\\]<>|~#&]|\\b_|_\\b")

// literal quotes a tool's text so that Markdown shows it as it is.
func literal(text string) string {
	if short := fmt.Sprintf("%.*s", maxQuotedRunes, text); short != text {
		text = short + "…"
	}
	return strings.ReplaceAll(markdownSigns.ReplaceAllString(strings.TrimSpace(text), `\$0`), "\n", "  \n")
}

func excuse(tools []gjson.Result, forbidden bool) string {
	const opening = "*Simulated answer.* The demo model can only call tools and report what they return"
	switch {
	case len(tools) == 0:
		return opening + ", and it was offered none. Write a function, or choose a real endpoint."
	case forbidden:
		return opening + `, and tool_choice is "none".`
	}
	var names []string
	for _, tool := range tools[:min(len(tools), maxCalls)] {
		names = append(names, "`"+tool.Get("name").Str+"`")
	}
	return opening + ". It picks by shared words, and the prompt shares none with " + strings.Join(names, ", ") + "."
}
