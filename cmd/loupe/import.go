package main

import (
	"fmt"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"loupe/cmd/loupe/internal/input"
	"loupe/internal/convert/importer"
)

// mostConversations is how many of a log's conversations a message names.
const mostConversations = 20

func importCommand(common *settings) *cobra.Command {
	command := &cobra.Command{Use: "import FILE", Short: "Print the project that a logged conversation makes", Args: cobra.ExactArgs(1)}
	number := command.Flags().IntP("conversation", "n", 0, "which of the log's conversations, as a `NUMBER` from 1; the last by default")
	command.RunE = func(command *cobra.Command, args []string) error {
		s := &session{settings: common, file: &input.File{Name: args[0]}}
		data, err := input.ReadFile(args[0])
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		log := importer.ReadLog(data)
		if err := s.report(log.Diagnostics); err != nil {
			return err
		}
		count := len(log.Conversations)
		if !command.Flags().Changed("conversation") {
			if *number = count; count > 1 {
				s.console.Err.Line(color.Reset, "%s", listing(log.Conversations))
			}
		} else if *number < 1 || *number > count {
			return fmt.Errorf("%s has %s, so --conversation cannot be %d", args[0], counted(count, "conversation"), *number)
		}
		return s.printImport(log.Conversations[*number-1])
	}
	return command
}

func listing(conversations []importer.Conversation) string {
	lines := []string{fmt.Sprintf("This is the last of %d conversations. Choose another with --conversation:", len(conversations))}
	for i, c := range conversations[:min(len(conversations), mostConversations)] {
		lines = append(lines, fmt.Sprintf("%3d  %s", i+1, c.Title))
	}
	if len(conversations) > mostConversations {
		lines = append(lines, "     …")
	}
	return strings.Join(lines, "\n")
}

// printImport succeeds whatever problems the conversation has, since those are what it was imported for.
func (s *session) printImport(c importer.Conversation) (err error) {
	if s.baseURL != "" || s.model != "" && c.Project.Model != nil {
		if c.Project.Model, err = s.over(c.Project.Model); err != nil {
			return err
		}
	}
	for _, note := range c.Notes {
		s.console.Err.Line(color.Reset, "%s: note: %s", s.file.Name, note)
	}
	for _, problem := range c.Problems {
		s.console.Err.Line(styles[problem.Severity], "%s: %s: %s", s.file.Name, problem.Severity, problem.Message)
	}
	return s.printJSON(c.Project)
}
