// Package textcall notices a tool call that a server has left in a reply's text,
// because it did not parse the model's own format. It never reads the arguments:
// text can quote anything, so such a call must not run.
package textcall

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"loupe/core/schema"
)

// wordsAfterMarker is how far after a marker the name may come, past such words as "function" and a call's id.
const wordsAfterMarker = 8

type patterns struct{ inlineCode, marker, word, named, arguments, whole, element *regexp.Regexp }

var forms = sync.OnceValue(func() patterns {
	return patterns{
		inlineCode: regexp.MustCompile("(^|[^`])`[^`\n]+`"),
		// The tags and tokens of Hermes, Qwen, GLM, Llama, Mistral, DeepSeek, Kimi, Gemma, Granite, Command, Phi and gpt-oss.
		marker: regexp.MustCompile(`(?i)<[^<>\s]{0,20}?(tool.?(call|use|sep|name|code)|tools>|function|invoke|python_(tag|start)|start_action|DSML)|` +
			"\\[TOOL_(CALLS|REQUEST)\\]|\\bto=functions\\.|\\bfunctools\\[|```tool_"),
		word:      regexp.MustCompile(`[\w-]+`),
		named:     regexp.MustCompile(`["'](?:name|tool|tool_name|function|action|recipient_name)["']\s*:\s*["'](?:functions\.)?([\w-]+)["'](\s*,\s*"description")?|(?m:^Action: *([\w-]+))`),
		arguments: regexp.MustCompile(`["'](arguments|args|parameters|params|input|tool_input|action_input)["']\s*:|Action Input:`),
		whole:     regexp.MustCompile("(?s)^(?:```\\w*\\s*)?\\[?([\\w-]+)(?:\\((?:\\s*\\w+\\s*=.*|\\{.*\\})?\\)\\]?|(?:\\[ARGS\\])?\\s*\\{\\s*\".*\\})\\s*(?:```)?$"),
		element:   regexp.MustCompile(`<([\w-]+)(?:>\s*(?:<\w|\{)|\s+\w+="[^<>]*/>)`),
	}
})

// Find returns the name of the first offered tool that the text holds a call of, or "".
// A call that is quoted in a sentence as inline code is only spoken of.
func Find(text string, offered []schema.Function) string {
	if len(offered) == 0 || !strings.ContainsAny(text, "<{[(") {
		return ""
	}
	for _, name := range candidates(strings.TrimSpace(text)) {
		if slices.ContainsFunc(offered, func(function schema.Function) bool { return function.Name == name }) {
			return name
		}
	}
	return ""
}

// candidates returns each word that stands where some format has a call's name.
func candidates(text string) (names []string) {
	form := forms()
	if form.inlineCode.FindString(text) == text {
		text = strings.Trim(text, "`")
	}
	text = form.inlineCode.ReplaceAllString(text, "$1")
	for _, at := range form.marker.FindAllStringIndex(text, -1) {
		names = append(names, form.word.FindAllString(text[at[1]:], wordsAfterMarker)...)
	}
	if form.arguments.MatchString(text) {
		for _, match := range form.named.FindAllStringSubmatch(text, -1) {
			if isDefinition := match[2] != ""; !isDefinition {
				names = append(names, match[1]+match[3])
			}
		}
	}
	for _, match := range append(form.whole.FindAllStringSubmatch(text, 1), form.element.FindAllStringSubmatch(text, -1)...) {
		names = append(names, match[1])
	}
	return names
}
