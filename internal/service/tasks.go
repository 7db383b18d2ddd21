package service

import (
	"slices"

	"loupe/core/agent"
	"loupe/internal/diag"
	"loupe/internal/project"
)

// assignments gives each task to the member that it names.
func (b *blueprint) assignments(tasks []project.Task, members []*agent.Agent) []agent.Assignment {
	var all []agent.Assignment
	var earlier []string
	for i, task := range tasks {
		assignment := agent.Assignment{Name: task.Name, Description: task.Description, ExpectedOutput: task.ExpectedOutput, Context: task.Context}
		for _, member := range members {
			if member.Name == task.Member && assignment.Member == nil {
				assignment.Member = member
			}
		}
		if assignment.Member == nil {
			b.diagnostics.Add(diag.Error, 0, "Task %d is for %q, who is not a member of the team.", i+1, task.Member)
		}
		for _, name := range task.Context {
			if !slices.Contains(earlier, name) {
				b.diagnostics.Add(diag.Error, 0, "The context of task %d names %q, which is not an earlier task.", i+1, name)
			}
		}
		all, earlier = append(all, assignment), append(earlier, task.Name)
	}
	return all
}
