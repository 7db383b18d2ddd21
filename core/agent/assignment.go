package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Assignment is one step of a fixed sequence of work. In its texts, and in its
// member's system message, {topic} stands for the run's prompt.
type Assignment struct {
	Name           string
	Member         *Agent
	Description    string
	ExpectedOutput string
	// Context names the earlier assignments whose answers the member is given.
	// Nil means all of them.
	Context []string
}

const topicMark = "{topic}"

// brief is the member's prompt. Answers are those of the assignments in earlier.
func (a Assignment) brief(topic string, earlier []Assignment, answers []string) string {
	text := a.Description
	if a.ExpectedOutput != "" {
		text += "\n\nExpected output: " + a.ExpectedOutput
	}
	if !strings.Contains(text, topicMark) {
		text += "\n\nThis is part of the request: " + topicMark
	}
	parts := []string{strings.ReplaceAll(text, topicMark, topic)}
	for i, done := range earlier {
		if a.Context == nil || slices.Contains(a.Context, done.Name) {
			parts = append(parts, fmt.Sprintf("Result of %s:\n%s", done.label(i), answers[i]))
		}
	}
	return strings.Join(parts, "\n\n")
}

func (a Assignment) label(position int) string {
	return "task " + cmp.Or(a.Name, fmt.Sprint(position+1))
}

// stepID stands in the log where a member's run has the id of the call that began it.
func stepID(position int) string { return fmt.Sprint("task_", position+1) }

// workThrough takes the place of the loop for an agent with assignments.
func (r *run) workThrough() (Event, error) {
	var answers []string
	for i, assignment := range r.agent.Assignments {
		if assignment.Member == nil {
			return nil, fmt.Errorf("%s has no member", assignment.label(i))
		}
		brief := assignment.brief(r.state.start.Prompt, r.agent.Assignments[:i], answers)
		switch last := r.assign(stepID(i), assignment.Member, brief).(type) {
		case *RunCompleted:
			answers = append(answers, last.Content)
		case *RunPaused:
			return &RunPaused{Pending: last.Pending}, nil
		case *RunError:
			return nil, fmt.Errorf("%s failed: %s", assignment.label(i), last.Message)
		default:
			return nil, context.Canceled
		}
	}
	return &RunCompleted{Content: answers[len(answers)-1]}, nil
}

// assign starts or continues the member's run for one step, unless the log shows
// it completed, and returns its last event. That is nil if it was abandoned.
func (r *run) assign(step string, member *Agent, brief string) (last Event) {
	begun := cmp.Or(r.logged.byCall[callRef{r.state.runID, step}], &RunLog{})
	if begun.Completed() {
		return begun.End
	}
	start, session := r.state.start, r.state.session
	in := Input{Prompt: brief, Media: start.Media, UserID: start.UserID, SessionID: start.SessionID}
	r.during(func() {
		last, _ = perform(r, step, func(ctx context.Context) (Event, error) {
			defer Untimed(ctx)() // the member's own limits apply
			last, _ := r.runMember(ctx, member, in, session, &start.Prompt, &resumption{begun, r.decisions})
			return last, nil
		})
	})
	return last
}
