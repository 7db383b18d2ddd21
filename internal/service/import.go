package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"loupe/core/tool"
	"loupe/internal/convert/agentsyaml"
	"loupe/internal/convert/importer"
	"loupe/internal/diag"
	"loupe/internal/host"
	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/runner/protocol"
)

func conversionMethods() Methods {
	return Methods{
		"import": (*Service).importTools, "importConversation": (*Service).importConversation, "conversationEvents": (*Service).conversationEvents,
		"export": (*Service).exportGo, "readAgents": (*Service).readAgents,
	}
}

// Imported is what could be read of someone's tool definitions.
type Imported struct {
	importer.Found
	// Error says why nothing could be read.
	Error string `json:"error,omitempty"`
}

func (*Service) importTools(_ context.Context, r request) (any, error) {
	found, err := importer.Read(r.param("text").Str)
	if err != nil {
		return Imported{importer.Found{Tools: []project.ImportedTool{}}, err.Error()}, nil
	}
	return Imported{Found: found}, nil
}

// importConversation takes its file from the workspace, which spares a large one a passage through JSON.
func (*Service) importConversation(ctx context.Context, r request) (any, error) {
	data, err := host.From(ctx).ReadFile(ctx, r.param("path").Str)
	if err != nil {
		return nil, err
	}
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // in a browser, collecting has no core of its own
	return encodedResult(importer.ReadLog(data).JSON()), nil
}

// conversationEvents makes the log of an imported conversation. It runs no source and asks no model.
func (s *Service) conversationEvents(ctx context.Context, r request) (any, error) {
	var rest importer.Conversation
	if err := json.Unmarshal([]byte(r.param("conversation").Raw), &rest); err != nil {
		return nil, fmt.Errorf("the conversation cannot be read: %w", err)
	}
	b := s.read(r, describing)
	if err := b.diagnostics.Err(); err != nil {
		return nil, err
	}
	if logged := b.project.Model; logged == nil || logged.BaseURL == "" { // a request is rebuilt for an address
		unnamed := *cmp.Or(logged, &project.Model{})
		unnamed.BaseURL = importer.UnnamedEndpoint
		b.model, _ = provider.New(&unnamed, provider.Access{}) // read has checked the API
	}
	call := protocol.RunCall{Main: true}
	b.build(call)
	_, reply, err := rest.Reply.ReadFor(b.model.Info())
	if err = cmp.Or(b.diagnostics.Err(), err); err != nil {
		return nil, err
	}
	opening, err := b.agent.Open(ctx, b.input(call))
	if err != nil {
		return nil, err
	}
	return importer.Events(b.model.Info(), opening.Request, reply, rest.Problems), nil
}

// readAgents takes its file from the workspace, since that need not be text.
func (*Service) readAgents(ctx context.Context, r request) (any, error) {
	data, err := host.From(ctx).ReadFile(ctx, r.param("path").Str)
	if err != nil {
		return nil, err
	}
	return agentsyaml.Read(data), nil
}

// declareImported builds the project's imported tools, and registers those whose names are free.
func (b *blueprint) declareImported() (entries []declaredEntry) {
	for _, imported := range b.project.ImportedTools {
		t, err := toolOfImported(imported)
		if err != nil {
			b.diagnostics.Add(diag.Error, 0, "The imported tool %s: %v.", imported.Name, err)
			continue
		}
		if t.Recall = b.recall(t.Name); b.registry[t.Name] == nil {
			b.registry[t.Name] = t
		}
		entries = append(entries, declaredEntry{t.Name, t})
	}
	return entries
}

func toolOfImported(imported project.ImportedTool) (tool.Tool, error) {
	parameters, err := imported.Schema()
	t := tool.Tool{Name: imported.Name, Description: imported.Description, Parameters: parameters, OpenParameters: true}
	t.Strict, t.ExternalExecution = imported.Strict, imported.Result == nil
	if imported.Result != nil {
		t.Revision = *imported.Result // so that the cache never answers with an earlier one
	}
	t.Run = func(context.Context, *tool.Call) (any, error) {
		if imported.Result == nil { // tool_options have turned its pause off
			return nil, errors.New("this tool was imported without a body, and has no fixed result")
		}
		return *imported.Result, nil
	}
	return t, err
}
