package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"loupe/core/internal/jsonutil"
	"loupe/core/tool"
)

const (
	teamToolkit  = "team"
	maxTeamDepth = 8
)

var notInID = regexp.MustCompile(`[^\pL\pN]+`)

// memberIDs names the members for the model: "Fact Finder" is fact-finder.
func (a *Agent) memberIDs() []string {
	var ids []string
	for i, member := range a.Members {
		id := strings.Trim(notInID.ReplaceAllString(strings.ToLower(member.Name), "-"), "-")
		if id == "" || slices.Contains(ids, id) {
			id = fmt.Sprintf("%s-%d", cmp.Or(id, "member"), i+1)
		}
		ids = append(ids, id)
	}
	return ids
}

func (r *run) team() *tool.Team {
	switch {
	case len(r.agent.Members) > 0:
		return &tool.Team{Name: r.agent.Name, Members: r.agent.memberIDs()}
	case r.leader != nil:
		return r.leader.team()
	}
	return nil
}

func (r *run) delegateTool() tool.Tool {
	ids := r.agent.memberIDs()
	roster := []string{"You lead a team. Give each task to the member who suits it, with delegate_task_to_member, then answer from their results. The members are:"}
	for i, member := range r.agent.Members {
		roster = append(roster, fmt.Sprintf("- %s: %s", ids[i], cmp.Or(member.Role, member.Description, member.Name, "(no role given)")))
	}
	return tool.Tool{
		Name:        "delegate_task_to_member",
		Description: "Give a task to a member of the team and get their answer.",
		Parameters: fmt.Appendf(nil, `{"type":"object","properties":{"member_id":{"type":"string","description":"Who should do it.","enum":%s},`+
			`"task":{"type":"string","description":"The whole task. The member sees nothing else of the conversation."}},`+
			`"required":["member_id","task"]}`, jsonutil.Must(ids)),
		Options: tool.Options{Instructions: strings.Join(roster, "\n")},
		Toolkit: teamToolkit,
		Run: func(ctx context.Context, call *tool.Call) (any, error) {
			id, _ := call.Arguments["member_id"].(string)
			task, _ := call.Arguments["task"].(string)
			if i := slices.Index(ids, id); i >= 0 {
				return r.delegate(ctx, r.agent.Members[i], task, call.RunContext())
			}
			return nil, fmt.Errorf("there is no member %q", id)
		},
	}
}

// delegate runs a member, or resumes the run that this call began before a
// pause. What the member does to the session becomes this call's change.
func (r *run) delegate(ctx context.Context, member *Agent, task string, view *tool.RunContext) (any, error) {
	depth := 0
	for above := r; above != nil; above = above.leader {
		depth++
	}
	if depth > maxTeamDepth {
		return nil, fmt.Errorf("teams are nested deeper than the limit of %d", maxTeamDepth)
	}
	defer Untimed(ctx)() // the member's own limits apply

	var last Event
	nested := newRun(ctx, member, nil, func(event Event, _ error) bool { last = event; return true })
	nested.leader, nested.index = r, r.index
	if j, _ := ctx.Value(jobKey{}).(*job); j.resumesMember() {
		last = lastEventOf(r.index[j.resumes.nestedRunID])
		if _, done := last.(*RunCompleted); done {
			nested.cancel()
			nested.state, _ = r.index.replay(j.resumes.nestedRunID) // its start is how the job knows of it
		} else {
			nested.finish(nested.resume(j.resumes.nestedRunID, j.resumes.decisions))
		}
	} else {
		nested.finish(nested.start(Input{
			Prompt: task, Media: view.Media, UserID: view.UserID, SessionID: view.SessionID,
			SessionState: view.SessionState, Memories: view.Agent.Memories,
		}))
	}

	if paused, ok := last.(*RunPaused); ok {
		return nil, memberPaused(paused.Pending)
	}
	if began := nested.state.start; began != nil {
		now, _ := newSession(view.SessionState, view.Agent.Memories) // the member would have refused a bad state
		now = now.with(began.changesTo(nested.state.session))
		view.SessionState, view.Agent.Memories = now.values(), now.Memories
	}
	switch last := last.(type) {
	case *RunCompleted:
		return last.Content, nil
	case *RunError:
		return nil, errors.New("the member failed: " + last.Message)
	}
	return nil, context.Cause(ctx)
}

func lastEventOf(log Log) Event {
	if len(log) == 0 {
		return nil
	}
	return log[len(log)-1]
}
