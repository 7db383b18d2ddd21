package lint

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/project"
)

const maxBlamed = 3

// Blaming is a model whose error, when it refuses a tool's schema, points at the tool and the keyword.
type Blaming struct{ chat.Model }

// Complete asks the model.
func (m Blaming) Complete(ctx context.Context, request chat.Request, progress func(chat.Progress)) (chat.Reply, error) {
	reply, err := m.Model.Complete(ctx, request, progress)
	// llama.cpp has answered a schema that it cannot convert with 500.
	if refused, ok := errors.AsType[*chat.Error](err); ok && slices.Contains([]int{400, 422, 500}, refused.Status) {
		info := m.Info()
		if blamed := blame(request.Tools, refused.Message, reply.Raw, &project.Model{BaseURL: info.URL, API: info.API}); blamed != "" {
			err = fmt.Errorf("%w\n%s", err, blamed)
		}
	}
	return reply, err
}

var (
	aboutSchemas = regexp.MustCompile(`(?i)schema|grammar|pattern|regex|function_?declarations|tools\W+(\d|function)`)
	// Some servers check the model's call, and fail the request for that.
	aboutCalls   = regexp.MustCompile(`(?i)tool_use_failed|tool call validation|did not match schema`)
	toolPosition = regexp.MustCompile(`(?i)(?:function_?declarations|tools)[\[.](\d+)\b\]?(\.function_?declarations\[(\d+))?`)
	nameInText   = regexp.MustCompile(`(?i)(?:function|tool) ['"“]?([\w-]+)`)
)

// blame says what a refusal is likely to be about, or "" if it is not about the tools.
func blame(tools []schema.Function, message, body string, model *project.Model) string {
	if !aboutSchemas.MatchString(message) || aboutCalls.MatchString(message+body) {
		return ""
	}
	suspects := toolsNamedIn(message+" "+body, tools)
	isNamed := suspects != nil
	if !isNamed {
		suspects = tools
	}
	var lines []string
	best := 1
	for _, function := range suspects {
		for _, r := range subjectOf(function, false).refusals(model) {
			score := r.likelihood(message, isNamed)
			if score > best {
				best, lines = score, nil
			}
			if score == best {
				lines = append(lines, fmt.Sprintf("The likely cause is the keyword %s in %s %s", r.Keyword, r.text(function.Name), r.Fix))
			}
		}
	}
	if lines == nil && isNamed {
		return "The schema at fault is that of the tool " + suspects[0].Name + "."
	}
	return strings.Join(lines[:min(len(lines), maxBlamed)], "\n")
}

// toolsNamedIn finds the tool that an error gives by its name or by its position.
func toolsNamedIn(text string, tools []schema.Function) []schema.Function {
	for _, match := range nameInText.FindAllStringSubmatch(text, -1) {
		if at := slices.IndexFunc(tools, func(f schema.Function) bool { return f.Name == match[1] }); at >= 0 {
			return tools[at : at+1]
		}
	}
	if match := toolPosition.FindStringSubmatch(text); match != nil {
		if match[3] != "" { // Gemini has all functions in one tool
			match[1] = match[3]
		}
		if at, err := strconv.Atoi(match[1]); err == nil && at < len(tools) {
			return tools[at : at+1]
		}
	}
	return nil
}

// likelihood scores how well a refusal explains an endpoint's message. With 0 it does not.
func (r *refusal) likelihood(message string, toolIsNamed bool) (score int) {
	mentions := func(word string) bool {
		return word != "" && strings.Contains(strings.ToLower(message), strings.ToLower(word))
	}
	if mentions(r.Keyword) || r.Keyword == "pattern" && (mentions("regex") || mentions("grammar")) {
		score += 4
	}
	if r.inUse && (score > 0 || toolIsNamed) || r.sure && toolIsNamed {
		score++
	}
	if name := strings.TrimRight(r.Path[strings.LastIndex(r.Path, ".")+1:], "[]"); score > 0 && len(name) > 1 && mentions(name) {
		score += 2
	}
	return score
}
