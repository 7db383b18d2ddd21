// Package chat describes a conversation with a model, in no particular wire format.
package chat

import (
	"context"
	"encoding/json"
	"time"

	"loupe/core/schema"
)

// Model answers requests. Implementations are safe for concurrent use.
type Model interface {
	Info() ModelInfo
	// Complete sends one request and returns the whole reply. Until then it
	// reports what arrives to progress, from the calling goroutine. With an
	// error, the reply's Raw and Status hold whatever evidence there is.
	Complete(ctx context.Context, request Request, progress func(Progress)) (Reply, error)
}

// ModelInfo identifies a model. It is logged, so it holds no secret.
type ModelInfo struct {
	ID string `json:"id"`
	// URL is where requests go.
	URL string `json:"url,omitempty"`
	// API names the wire format.
	API string `json:"api,omitempty"`
	// Simulated marks a stand-in whose replies say nothing about real models.
	Simulated bool `json:"simulated,omitempty"`
	// Imported marks a model that was asked elsewhere, and whose turns were read from a log.
	Imported bool `json:"imported,omitempty"`
}

// Request is everything that a model is told in one turn.
type Request struct {
	System string
	// Messages must not change once they have been sent: a client may keep their encoding.
	Messages []*Message
	Tools    []schema.Function
	Settings
}

// Settings are a request's model parameters. Unset ones are not sent.
type Settings struct {
	Temperature     *float64 `json:"temperature,omitempty"`
	MaxOutputTokens int      `json:"max_output_tokens,omitempty"`
	// ToolChoice is "auto", "none", "required" or the name of a tool.
	ToolChoice string `json:"tool_choice,omitempty"`
	// OutputSchema is the JSON Schema that the answer should fit. As text, it
	// passes through JavaScript with its numbers and key order intact.
	OutputSchema string `json:"output_schema,omitempty"`
	// ExtraBody is laid over the request body last. A null removes a field. An API
	// that has its own words for a common field of Chat Completions gets it in those.
	ExtraBody map[string]json.RawMessage `json:"extra_body,omitempty"`
}

// Role says who a message is from.
type Role string

// The roles. System and Developer are for instructions in the middle of a conversation.
const (
	System    Role = "system"
	Developer Role = "developer"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role  Role    `json:"role"`
	Text  string  `json:"text"`
	Media []Media `json:"media,omitempty"`
	// Calls are the tools that an assistant message asks for.
	Calls []Call `json:"calls,omitempty"`
	// CallID is the call that a tool message answers.
	CallID string `json:"call_id,omitempty"`
	// Failed says that a tool message tells of an error, not of a result.
	Failed bool `json:"failed,omitempty"`
	// Echo is a JSON object of what the endpoint needs back, such as signed
	// reasoning. It, and that of the calls, goes only to the URL in EchoTo.
	Echo   string `json:"echo,omitempty"`
	EchoTo string `json:"echo_to,omitempty"`
}

// NativeKey is the member of an echo that Chat Completions has no place for.
const NativeKey = "native"

// Call is a model's request to run a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments should be a JSON object, but is whatever the model wrote.
	Arguments string `json:"arguments"`
	Echo      string `json:"echo,omitempty"`
}

// MediaKind sorts media by how they reach a model.
type MediaKind string

// The kinds of media. Video reaches tools only.
const (
	Image MediaKind = "image"
	Audio MediaKind = "audio"
	Video MediaKind = "video"
	File  MediaKind = "file"
)

// Media is an attachment, given by its Data or by a URL.
type Media struct {
	Kind     MediaKind `json:"kind"`
	Name     string    `json:"name,omitempty"`
	MIMEType string    `json:"mime_type,omitempty"`
	URL      string    `json:"url,omitempty"`
	Data     []byte    `json:"data,omitempty"`
}

// Reply is a model's whole answer to a request.
type Reply struct {
	Message      Message
	FinishReason string
	Usage        Usage
	// Status and Raw are the response as it came over the wire.
	Status int
	Raw    string
}

// Error is a request that the endpoint refused, or that failed on the way.
type Error struct {
	Message string
	// Status is the HTTP status of a refusal, or of a body that is no reply at
	// all. It is 0 for a reply that began and then failed.
	Status int
	// Unreachable says that no response came at all.
	Unreachable bool
	// Cut says that the stream stopped before the reply was complete.
	Cut bool
}

func (e *Error) Error() string { return e.Message }

// Usage counts tokens. It is zero if the endpoint reports none.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
	// Cached is the part of Input that came from the endpoint's prompt cache.
	Cached int `json:"cached,omitempty"`
	// Reasoning is the part of Output that was spent on reasoning.
	Reasoning int `json:"reasoning,omitempty"`
}

// Plus returns the sum of two counts.
func (u Usage) Plus(more Usage) Usage {
	return Usage{u.Input + more.Input, u.Output + more.Output, u.Cached + more.Cached, u.Reasoning + more.Reasoning}
}

// Progress is something that happens before a reply is whole: a [Text],
// [Reasoning], [CallPiece] or [Notice].
type Progress interface{ progress() }

// Text is the next piece of the answer.
type Text string

// Reasoning is the next piece of the model's reasoning.
type Reasoning string

// CallPiece is the next piece of the arguments of the reply's call number Index.
type CallPiece struct {
	Index     int
	Name      string
	Arguments string
}

// Notice reports a retry or a repair.
type Notice struct {
	Message string
	// Wait is the pause before a retry.
	Wait time.Duration
	// Changed holds the body fields that a retry changes, as in Settings.ExtraBody.
	// Later requests to the same model should carry them too. A field that starts
	// with "loupe:" is not sent: it tells the client to put the request another way.
	Changed map[string]json.RawMessage
}

func (Text) progress()      {}
func (Reasoning) progress() {}
func (CallPiece) progress() {}
func (Notice) progress()    {}
