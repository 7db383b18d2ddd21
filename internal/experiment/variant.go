package experiment

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/schema"
	"loupe/internal/arguments"
	"loupe/internal/jsonutil"
	"loupe/internal/project"
)

// Prepared is the baseline or a variant, as its model will see it. It is plain
// data, so no source is needed to make or judge its trials.
type Prepared struct {
	Name string `json:"name"`
	// Fault says why it cannot be run.
	Fault    string   `json:"fault,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Key stands for the requests and not for the settings that led to them, so an edit that is undone finds its trials again.
	Key      string         `json:"key"`
	Endpoint *project.Model `json:"endpoint,omitempty"`
	Model    chat.ModelInfo `json:"model"`
	Framing  Framing        `json:"framing"`
	Tools    []OfferedTool  `json:"tools,omitempty"`
	// Skips are the tools whose cases it is not asked.
	Skips []string `json:"skips,omitempty"`

	functions []schema.Function
}

// Framing is all of a request but its messages.
type Framing struct {
	System    string        `json:"system,omitempty"`
	ToolsJSON string        `json:"tools_json,omitempty"`
	Settings  chat.Settings `json:"settings,omitzero"`
}

// OfferedTool has the name that the model is sent, and the key by which cases know it.
type OfferedTool struct {
	Name string `json:"name"`
	Key  string `json:"key"`
	// Open says that it takes arguments which its schema does not list.
	Open bool `json:"open,omitempty"`

	checker *arguments.Checker
}

// Frame fills in what the variant's agent would send. Renamed gives the key of each tool that has another name.
func (v *Prepared) Frame(model chat.ModelInfo, opening agent.Opening, renamed map[string]string) {
	request := opening.Request
	if len(request.ExtraBody) == 0 {
		request.ExtraBody = nil
	}
	v.Model, v.Warnings, v.Framing = model, opening.Warnings, Framing{System: request.System, Settings: request.Settings}
	if len(request.Tools) > 0 {
		v.Framing.ToolsJSON = string(jsonutil.Must(request.Tools))
	}
	for _, t := range opening.Tools {
		v.Tools = append(v.Tools, OfferedTool{Name: t.Name, Key: cmp.Or(renamed[t.Name], t.Name), Open: t.OpenParameters})
	}
	v.Key = fingerprint([]any{model, v.Framing})
}

var asJavaScript = strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")

// fingerprint is FNV-1a of a value as JSON.stringify spells it. Stored trials depend on it.
func fingerprint(value any) string {
	hash := fnv.New64a()
	hash.Write([]byte(asJavaScript.Replace(string(jsonutil.Must(value)))))
	return strconv.FormatUint(hash.Sum64(), 36)
}

func (f Framing) functions() (functions []schema.Function) {
	_ = json.Unmarshal([]byte(f.ToolsJSON), &functions) // it is empty if there are none
	return functions
}

func (v *Prepared) schemas() []schema.Function {
	if v.functions == nil {
		v.functions = v.Framing.functions()
	}
	return v.functions
}

func (v *Prepared) asks(c *ReviewedCase) bool {
	return v.Fault == "" && c.Fault == "" && !slices.ContainsFunc(c.Calls, func(call WantedCall) bool { return slices.Contains(v.Skips, call.Tool) })
}

// rank is the position of the tool that cases know by this key, or -1.
func (v *Prepared) rank(key string) int {
	return slices.IndexFunc(v.Tools, func(t OfferedTool) bool { return t.Key == key })
}

// offered is the position of the tool that the model knows by this name, or -1.
func (v *Prepared) offered(name string) int {
	return slices.IndexFunc(v.Tools, func(t OfferedTool) bool { return t.Name == name })
}
