// Package agentsyaml reads PraisonAI's agents.yaml as the agent and the prompt of a project.
package agentsyaml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"loupe/internal/diag"
	"loupe/internal/project"
)

// AgentsFile is what a file says. With an error among the diagnostics, there is no agent.
type AgentsFile struct {
	Agent       *project.Agent `json:"agent,omitempty"`
	Prompt      string         `json:"prompt,omitempty"`
	Diagnostics diag.List      `json:"diagnostics"`
}

// Read reads a file in UTF-8 or UTF-16.
func Read(data []byte) AgentsFile {
	r := &reading{diagnostics: diag.List{}, mappings: map[*yaml.Node][]field{}}
	var agent project.Agent
	var prompt string
	if top := parse(data, &r.diagnostics); top != nil {
		agent, prompt = readTop(r.field("The file", top, top))
	}
	slices.SortStableFunc(r.diagnostics, func(a, b diag.Diagnostic) int { return a.Line - b.Line })
	if r.diagnostics.Err() != nil {
		return AgentsFile{Diagnostics: r.diagnostics}
	}
	return AgentsFile{&agent, prompt, r.diagnostics}
}

func readTop(file field) (_ project.Agent, prompt string) {
	top := file.keys("framework", "input", "topic", "roles", "agents", "process", "manager_llm")
	roster := top["roles"].or(top["agents"])
	if !top["roles"].empty() && !top["agents"].empty() {
		top["agents"].report(diag.Warning, "roles is used, and not agents.")
	}
	if !top["manager_llm"].empty() {
		top["manager_llm"].report(diag.Warning, "manager_llm is ignored: the project's model leads.")
	}

	framework := strings.ToLower(top["framework"].text())
	c := crew{everyAgentWorks: framework == "" || framework == "praisonai", memberNames: names{}, taskNames: names{}}
	for _, agent := range roster.entries() {
		c.addAgent(agent)
	}
	if roster.empty() {
		roster.report(diag.Error, "The file names no agents. List them under agents or roles.")
	} else if len(c.Tasks) == 0 {
		roster.report(diag.Error, "No agent has a task.")
	}

	if prompt = top["input"].text(); prompt == "" {
		prompt = cmp.Or(top["topic"].text(), "Carry out the tasks.")
	}
	switch process := strings.ToLower(top["process"].text()); process {
	case "", "sequential":
	case "hierarchical":
		return c.manager(prompt), prompt
	default:
		top["process"].report(diag.Error, "process must be sequential or hierarchical, not %s.", process)
	}
	return c.Agent, prompt
}

// crew is an agent whose members do its tasks in order.
type crew struct {
	project.Agent
	// everyAgentWorks gives an agent without tasks one of its own.
	everyAgentWorks        bool
	memberNames, taskNames names
}

func (c *crew) addAgent(agent field) {
	keys := agent.keys("role", "goal", "backstory", "instructions", "tools", "tasks")
	role, goal := cmp.Or(keys["role"].text(), agent.name), keys["goal"].text()
	backstory := strings.Join(keys["backstory"].or(keys["instructions"]).texts(), "\n")
	addMember := func(wanted string, tools []string) string {
		member := project.Agent{Name: c.memberNames.take(wanted), Role: role, Instructions: filled(backstory)}
		if goal != "" {
			member.Instructions = append(member.Instructions, "Your goal: "+goal)
		}
		for _, name := range tools {
			member.Tools = append(member.Tools, project.ToolRef{Toolkit: name})
		}
		c.Members = append(c.Members, member)
		return member.Name
	}
	member, tasks := addMember(agent.name, keys["tools"].texts()), keys["tasks"].entries()

	for _, entry := range tasks {
		keys := entry.keys("description", "expected_output", "tools", "context")
		if keys["description"].empty() {
			entry.report(diag.Error, "The task %s needs a description.", entry.name)
		}
		task := project.Task{
			Member: member, Description: keys["description"].text(),
			ExpectedOutput: keys["expected_output"].text(), Context: c.earlierTasks(keys["context"]),
		}
		if tools := keys["tools"].texts(); len(tools) > 0 { // they replace its agent's, which takes a member of its own
			task.Member = addMember(fmt.Sprintf("%s (%s)", agent.name, entry.name), tools)
		}
		task.Name = c.taskNames.take(entry.name)
		c.Tasks = append(c.Tasks, task)
	}
	switch {
	case len(tasks) > 0:
	case c.everyAgentWorks:
		c.Tasks = append(c.Tasks, project.Task{Name: c.taskNames.take(agent.name), Member: member, Description: cmp.Or(backstory, goal, "Act as "+role+".")})
	default:
		agent.report(diag.Warning, "%s has no task.", agent.name)
	}
}

// earlierTasks is nil, which stands for all of them, only if there is no list.
func (c *crew) earlierTasks(context field) []string {
	if context.empty() {
		return nil
	}
	for _, item := range context.items() {
		if name := item.text(); name != "" && !c.taskNames[name] {
			item.report(diag.Error, "context names %s, which is not a task that comes before this one.", name)
		}
	}
	return append([]string{}, context.texts()...)
}

// manager is an agent whose model hands out the tasks. Its members get no prompt of the user's, so the topic is fixed here.
func (c *crew) manager(topic string) project.Agent {
	instructions := []string{"Have each of these tasks done, then answer from their results."}
	for _, task := range c.Tasks {
		what := fmt.Sprintf("For %s: %s", task.Member, task.Description)
		instructions = append(instructions, strings.Join(filled(what, task.ExpectedOutput), " Expected output: "))
	}
	return project.Agent{Instructions: instructions, Dependencies: project.Values{"topic": topic}, Members: c.Members}
}

type names map[string]bool

// take returns the wanted name, with a number after it if it is in use.
func (n names) take(wanted string) string {
	name := wanted
	for count := 2; n[name]; count++ {
		name = fmt.Sprint(wanted, " ", count)
	}
	n[name] = true
	return name
}
