package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"loupe/internal/suggest"
)

// Each fault in a name compares it with every tool's.
const maxUnknownNames = 10

// toolNames holds the names that an agent's settings may use for tools.
type toolNames struct {
	known map[string]bool
	// renamed has the names that ToolOptions gave, which the filters know too.
	renamed map[string]string
	// incomplete says that other runs may have other tools, as a factory's do.
	incomplete bool
}

func (n *toolNames) add(names ...string) {
	for _, name := range names {
		n.known[name] = true
	}
}

// checkNames fails if a setting that may guard a tool names none. Where the tools
// differ between runs, only a name that looks misspelt is known to be wrong.
func (r *run) checkNames(names toolNames) error {
	var faults []error
	for _, setting := range []struct {
		key    string
		names  []string
		guards bool
	}{
		{"include_tools", r.agent.IncludeTools, false},
		{"exclude_tools", r.agent.ExcludeTools, true},
		{"tool_options", slices.Sorted(maps.Keys(r.agent.ToolOptions)), true},
	} {
		unknown := slices.DeleteFunc(slices.Clone(setting.names), func(name string) bool {
			return names.known[name] || names.renamed[name] != "" && setting.key != "tool_options"
		})
		for i, name := range unknown {
			err := fmt.Errorf("%s has %d more names that are not tools.", setting.key, len(unknown)-i)
			if i < maxUnknownNames {
				err = suggest.Unknown(name, slices.Collect(maps.Keys(names.known)), "%s names %q, which is not a tool.", setting.key, name)
			}
			near, _ := errors.AsType[*suggest.UnknownError](err)
			if setting.guards && (!names.incomplete || near == nil || near.Meant != "" && !slices.Contains(setting.names, near.Meant)) {
				faults = append(faults, err)
			} else {
				r.notice("", "%v", err)
			}
			if near == nil {
				break
			}
		}
	}
	return errors.Join(faults...)
}

// checkMembers finds a member's misspelt guard before the team starts, and not only once it has a task.
func (r *run) checkMembers(leader *Agent, depth int) (err error) {
	for _, member := range leader.Members {
		// Its factories are for its own run. They are asked now only about a name that looks misspelt without them.
		if len(member.ExcludeTools)+len(member.ToolOptions) > 0 && r.misspeltGuard(member, true) != nil {
			err = errors.Join(err, r.misspeltGuard(member, false))
		}
		if err == nil && depth < maxTeamDepth {
			err = r.checkMembers(member, depth+1)
		}
	}
	return err
}

func (r *run) misspeltGuard(member *Agent, skipFactories bool) error {
	start := r.state.start
	detached := context.WithValue(r.ctx, taskKey{}, (*task)(nil)) // or it would be logged as a nested run
	_, _, fault := member.preview(detached, Input{UserID: start.UserID, SessionID: start.SessionID, SessionState: start.values()}, skipFactories)
	if _, misspelt := errors.AsType[*suggest.UnknownError](fault); misspelt {
		return fault
	}
	return nil
}
