// Package importer reads conversations and tool definitions in the forms in which
// people have them: requests, logs, traces and curl commands.
//
// A text becomes JSON values (text.go), among which requests are looked for (find.go).
// Each form's reader fills in the same conversation, and that becomes a project.
//
// The text may hold a key, so no error or note quotes more of it than a name.
package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"loupe/internal/diag"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
	"loupe/internal/userfiles"
)

// Conversations are those of a log, in its order. With an error among the diagnostics there are none.
type Conversations struct {
	Conversations []Conversation `json:"conversations"`
	Diagnostics   diag.List      `json:"diagnostics"`
}

// JSON is the same value as encoding/json gives. That would check every message again,
// which takes a fifth of the time of a large import.
func (all Conversations) JSON() json.RawMessage {
	encoded := make([]json.RawMessage, len(all.Conversations))
	for i, c := range all.Conversations {
		messages := jsonutil.Array(c.Project.Messages)
		c.Project.Messages = nil
		whole := jsonutil.ParseObject(jsonutil.Must(c))
		whole.Set("project", append(jsonutil.ParseObject(whole.Get("project")), jsonutil.Member{Key: "messages", Value: messages}).JSON())
		encoded[i] = whole.JSON()
	}
	return jsonutil.Object{{Key: "conversations", Value: jsonutil.Array(encoded)}, {Key: "diagnostics", Value: jsonutil.Must(all.Diagnostics)}}.JSON()
}

// ReadLog finds the conversations in a file.
func ReadLog(file []byte) Conversations {
	read := Conversations{[]Conversation{}, diag.List{}}
	var f finder
	text, err := userfiles.Text(file)
	switch {
	case len(file) > MaxBytes:
		err = errTooLarge
	case err != nil:
		err = fmt.Errorf("The log cannot be read: %w.", err)
	default:
		err = f.search(text)
	}
	if err != nil {
		at, _ := errors.AsType[lineError](err)
		read.Diagnostics.Add(diag.Error, at.line, "%v", err)
		return read
	}
	for _, r := range f.requests {
		if c := f.read(r); c.asked > 0 {
			read.Conversations = append(read.Conversations, c.finish())
		}
	}
	if len(read.Conversations) == 0 {
		read.Diagnostics.Add(diag.Error, 0, "No conversation was found: expected a request, a list of messages, or a log or trace that holds their content.")
	} else if f.passedOver > 0 {
		read.Diagnostics.Add(diag.Warning, 0, "Of the log's entries, %d held no conversation.", f.passedOver)
	}
	return read
}

// Found is the tools that a text holds. Each tool's parameters are a string of JSON.
type Found struct {
	Tools []project.ImportedTool `json:"tools"`

	// The rest of a request, as far as the text has it.
	System  string `json:"system,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
	ModelID string `json:"model_id,omitempty"`
	BaseURL string `json:"base_url,omitempty"`
	API     string `json:"api,omitempty"`

	// KeyDropped says that the request had a key or another credential.
	KeyDropped bool `json:"key_dropped,omitempty"`
	// Notes name what was skipped or changed.
	Notes []string `json:"notes,omitempty"`
}

// Read finds the tools in a text. It is an error if there are none.
func Read(text string) (found Found, _ error) {
	var f finder
	if err := f.search(text); err != nil {
		return found, err
	}
	all := toolList{schemas: &f.schemas, notes: f.notes}
	for _, r := range f.requests {
		c := f.read(r)
		for _, t := range c.tools.list {
			if !slices.ContainsFunc(all.list, func(other project.ImportedTool) bool { return sameTool(t, other) }) {
				all.add(t)
			}
		}
		for _, note := range slices.Concat(c.tools.notes, c.addressNotes) {
			all.notes.add("%s", note)
		}
		found.System, found.Prompt = cmp.Or(paragraphs(c.system), found.System), cmp.Or(c.lastPrompt(), found.Prompt)
		found.ModelID, found.KeyDropped = cmp.Or(c.model.ID, found.ModelID), found.KeyDropped || c.keyDropped
		if c.model.BaseURL != "" {
			found.BaseURL, found.API = c.model.BaseURL, c.model.API
		}
	}
	for _, entry := range f.others {
		all.read(entry)
	}
	switch found.Tools, found.Notes = all.list, all.notes; {
	case len(found.Tools) == 0:
		const none = `No tools were found: expected a list of tools, one tool, or a request with "tools" or "functions".`
		return Found{}, errors.New(strings.Join(append([]string{none}, found.Notes[:min(len(found.Notes), 3)]...), " "))
	case len(found.Tools) > maxTools:
		return Found{}, fmt.Errorf("There are more tools than the limit of %d.", maxTools)
	}
	return found, nil
}
