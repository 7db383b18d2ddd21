package service

import (
	"context"
	"errors"

	"loupe/core/tool"
	"loupe/internal/convert/agentsyaml"
	"loupe/internal/convert/importer"
	"loupe/internal/diag"
	"loupe/internal/host"
	"loupe/internal/project"
)

func conversionMethods() Methods {
	return Methods{"import": (*Service).importTools, "export": (*Service).exportGo, "readAgents": (*Service).readAgents}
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
		if b.registry[t.Name] == nil {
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
