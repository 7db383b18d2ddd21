package protocol

import "loupe/core/chat"

// ClientRequest is what a script's own model client sends.
type ClientRequest struct {
	// Route is the end of its path, such as /responses.
	Route string `json:"route"`
	Body  string `json:"body"`
	// Line is where the source makes it.
	Line int `json:"line"`
}

// Answer is the response to a [ClientRequest].
type Answer struct {
	ContentType string `json:"content_type"`
	Body        string `json:"body"`
	// Settled holds, by id, the calls of the reply that the engine has made. The script must not make them again.
	Settled map[string]Settled `json:"settled"`
}

// Settled is what the model is told of a call.
type Settled struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
}

// Turn makes a [RunCall] one turn of a run that the script's client drives.
type Turn struct {
	// Given are the messages of a request that follows no earlier one.
	Given []chat.Message
	// Results are, by id, what the script made of the calls of the run that it continues.
	Results map[string]string
	// Closes ends that run, and asks no model. With no run, it says that the script needs none.
	Closes bool
	// Later is set once the main agent has made a request. The project may then name tools that this one lacks.
	Later bool
	// Waits reports whether the script is still there to take the reply.
	Waits func() bool
}

// Taken is how a [Turn] ended. The reply has only the calls that the script is to know of.
type Taken struct {
	RunID string
	chat.Reply
	Settled map[string]Settled
}
