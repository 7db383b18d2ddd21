package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"loupe/core/tool"
	"loupe/internal/jsonutil"
)

const maxTeamDepth = 8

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
		Toolkit: "team",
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

// resumption is a member's run that the log shows as begun.
type resumption struct {
	run       *RunLog
	decisions map[string]Decision
}

// memberEnd is what a segment of a member's run left behind.
type memberEnd struct {
	session Session
	pending []Pending
}

var errMemberPaused = errors.New("the member's run is paused")

func (j *job) memberWaits() bool {
	end := j.member.Load()
	return end != nil && end.pending != nil
}

// delegate runs a member on the session that the call has borrowed as view.
func (r *run) delegate(ctx context.Context, member *Agent, task string, view *tool.RunContext) (any, error) {
	j, _ := ctx.Value(jobKey{}).(*job)
	switch {
	case j == nil:
		return nil, errors.New("a task can be delegated only in a run")
	case r.ctx.Err() != nil: // while it waited for the session
		return nil, r.ctx.Err()
	case r.teamDepth() >= maxTeamDepth:
		return nil, fmt.Errorf("teams are nested deeper than the limit of %d", maxTeamDepth)
	}
	defer Untimed(ctx)() // the member's own limits apply
	lent := j.loan.Load()
	session, err := lent.session()
	if err != nil {
		return nil, err
	}

	begun := cmp.Or(j.resumes.Swap(nil), &resumption{run: &RunLog{}})
	if _, failed := begun.run.End.(*RunError); failed || begun.run.Completed() {
		return memberAnswer(ctx, begun.run.End)
	}
	in := Input{Prompt: task, Media: view.Media, UserID: view.UserID, SessionID: view.SessionID}
	last, session := r.runMember(ctx, member, in, session, nil, begun)
	end := &memberEnd{session: session}
	if paused, ok := last.(*RunPaused); ok {
		end.pending = paused.Pending
	}
	lent.replace(end.session)
	j.member.Store(end)
	return memberAnswer(ctx, last)
}

func (r *run) teamDepth() int {
	if r.leader == nil {
		return 0
	}
	return 1 + r.leader.teamDepth()
}

// runMember starts a member's run, or continues it if it has begun. It returns the run's last event and its session.
func (r *run) runMember(ctx context.Context, member *Agent, in Input, session Session, topic *string, begun *resumption) (last Event, _ Session) {
	nested := newRun(ctx, member, nil, func(event Event, _ error) bool { last = event; return true })
	defer nested.cancel()
	nested.leader, nested.logged, nested.handed, nested.topic = r, r.logged, session, topic
	if begun.run.ID == "" {
		nested.finish(nested.start(in))
	} else {
		nested.finish(nested.resume(begun.run, begun.decisions))
	}
	return last, nested.state.session
}

func memberAnswer(ctx context.Context, last Event) (any, error) {
	switch last := last.(type) {
	case *RunCompleted:
		return last.Content, nil
	case *RunPaused:
		return nil, errMemberPaused
	case *RunError:
		return nil, errors.New("the member failed: " + last.Message)
	}
	return nil, context.Cause(ctx)
}
