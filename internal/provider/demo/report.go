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
	label          = "*Simulated answer.*"
	maxQuotedRunes = 1500
	maxLinks       = 20
)

// report tells what the calls returned, and how many more were planned but forbidden.
func report(messages []gjson.Result, unmade int) string {
	names := map[string]string{}
	parts := []string{label}
	for _, message := range messages {
		for _, made := range message.Get("tool_calls").Array() {
			names[made.Get("id").Str] = made.Get("function.name").Str
			if strings.Contains(made.Get("function.arguments").Str, quote(placeholder+"1")) {
				parts[0] = label + " Names such as " + placeholder + "1 are placeholders."
			}
		}
		if message.Get("role").Str == "tool" {
			parts = append(parts, describe(names[message.Get("tool_call_id").Str], message.Get("content").Str))
		}
	}
	if unmade > 0 {
		parts = append(parts, fmt.Sprintf(`No more calls are allowed (tool_choice is "none"), which leaves %d unmade.`, unmade))
	}
	return strings.Join(parts, "\n\n")
}

func describe(name, result string) string {
	if failure, failed := strings.CutPrefix(result, "Error: "); failed {
		return fmt.Sprintf("`%s` failed: %s", name, literal(failure))
	}
	if answer, fromMember := strings.CutPrefix(result, label); fromMember { // which is Markdown already
		return fmt.Sprintf("`%s` returned:\n\n> %s", name, strings.ReplaceAll(strings.TrimSpace(answer), "\n", "\n> "))
	}
	if value := gjson.Parse(result); gjson.Valid(result) {
		if lines := listOf(value); lines != nil {
			return fmt.Sprintf("`%s` returned:\n\n%s", name, strings.Join(lines, "\n"))
		}
	}
	return fmt.Sprintf("`%s` returned: %s", name, literal(result))
}

// listOf makes a Markdown list of links or of an object's fields, if the value is either.
func listOf(value gjson.Result) []string {
	if links := linksIn(value); links != nil || !value.IsObject() {
		return links
	}
	var lines []string
	quoted := 0
	for key, field := range value.ForEach {
		if links := linksIn(field); links != nil {
			lines = append(lines, fmt.Sprintf("- **%s**:\n  %s", literal(key.Str), strings.Join(links, "\n  ")))
			continue
		}
		if quoted += len(key.Raw) + len(field.Raw); quoted > maxQuotedRunes {
			return nil
		}
		lines = append(lines, fmt.Sprintf("- **%s**: %s", literal(key.Str), literal(field.String())))
	}
	return lines
}

var webAddress = regexp.MustCompile(`^https?://[^\s<>\\]+$`)

// linksIn cites the items of a list that have an address, such as a search's results.
func linksIn(list gjson.Result) []string {
	if !list.IsArray() {
		return nil
	}
	var links []string
	for _, item := range list.Array() {
		address := cmp.Or(item.Get("url").Str, item.Get("link").Str, item.Get("href").Str)
		if webAddress.MatchString(address) && len(links) < maxLinks {
			links = append(links, fmt.Sprintf("- [%s](<%s>)", literal(cmp.Or(item.Get("title").Str, address)), address))
		}
	}
	return links
}

var markdownSigns = regexp.MustCompile("[\\\\`*\\[\\]<>|~#&]|\\b_|_\\b")

// literal quotes a tool's text so that Markdown shows it as it is.
func literal(text string) string {
	if short := fmt.Sprintf("%.*s", maxQuotedRunes, text); short != text {
		text = short + "…"
	}
	return strings.ReplaceAll(markdownSigns.ReplaceAllString(strings.TrimSpace(text), `\$0`), "\n", "  \n")
}

func excuse(prompt string, tools []gjson.Result, forbidden bool) string {
	const opening = label + " The demo model can only call tools and report what they return"
	switch {
	case len(tools) == 0:
		return opening + ", and it was offered none. Write a function, or choose a real model."
	case forbidden:
		return opening + `, and tool_choice is "none".`
	}
	const offer = " A real model reads better: choose one under **Model**, where one runs in the page with no key."
	asked := stems(unquoted(prompt))
	if near := slices.DeleteFunc(slices.Clone(tools), func(tool gjson.Result) bool { return sharedWords(asked, tool) == 0 }); len(near) > 0 {
		return label + " The demo model is not sure that you want " + namesOf(near, " or ") + ", so it called nothing. " +
			"It calls a tool that may change things only when told to, in the words of the tool's name." + offer
	}
	return label + " The demo model is not sure what to call. It picks by shared words, and the prompt shares none with " +
		namesOf(tools, ", ") + "." + offer
}

func namesOf(tools []gjson.Result, separator string) string {
	var names []string
	for _, tool := range tools[:min(len(tools), maxCalls)] {
		names = append(names, "`"+tool.Get("name").Str+"`")
	}
	return strings.Join(names, separator)
}
