package provider

import (
	"cmp"
	"regexp"
	"strings"

	"loupe/internal/endpoint"
)

const maxModelsShown = 20

// plainID is a model's id that a shell takes as one word. An id may come from a stranger's link.
var plainID = regexp.MustCompile(`^\w[\w./:-]*$`)

// advise puts the cause into words.
func (t *test) advise() {
	found, id, service := &t.found, t.model.ID, endpoint.ServiceAt(t.model.BaseURL)
	switch found.Cause {
	case OK:
		found.Summary = "Connected: " + cmp.Or(id, "the model") + " answered, and called the test tool."
	case NoCall:
		found.Summary = "Connected, but the model answered without calling the test tool."
		found.Fix = strings.TrimSpace("It may be too small to choose tools, or the server may not read its calls. " + service.EnableTools)
	case Unreachable:
		found.Summary, found.Command = "Nothing answers at this address.", service.Start
		found.Fix = "Check the address, and that the server is running."
	case BadKey:
		found.Summary = "The endpoint refused the key."
		found.Fix = "Enter a key for this endpoint. A key is kept only for the origin that it was entered for."
	case Redirect:
		found.Summary = "The endpoint redirects, and Loupe does not follow."
		found.Fix = "Set the base URL to the address that it leads to, if you trust that with your key and prompts."
	case WrongPath:
		found.Summary, found.Fix = "The server is there, but not at this path.", "Check the base URL. Most end in /v1."
		if path := cmp.Or(t.workingPath, service.BasePath()); path != "" {
			found.Fix, found.Command = "Set the base URL to:", t.baseWith(path)
		}
	case WrongAPI:
		found.Summary = "The server does not serve the " + t.kind.Label + " API."
		if t.forTools {
			found.Summary = "The endpoint refuses this model's tools on the " + t.kind.Label + " API."
		}
		found.Fix = "Choose the other API that it answers: " + t.workingKind.Label + "."
	case UnknownModel:
		found.Summary, found.Fix = "The endpoint has no model named "+id+".", "Check the model id."
		if id == "" {
			found.Summary = "No model is chosen."
		}
		if shown := t.models; len(shown) > maxModelsShown {
			found.Fix = "It has: " + strings.Join(shown[:maxModelsShown], ", ") + ", …"
		} else if len(shown) > 0 {
			found.Fix = "It has: " + strings.Join(shown, ", ")
		}
		if plainID.MatchString(id) {
			found.Command = strings.ReplaceAll(service.GetModel, "{model}", id)
		}
	case NoTools:
		found.Summary = "The model answers, but takes no tools."
		found.Fix = cmp.Or(service.EnableTools, "Choose a model that supports tool calling.")
	case CutStream:
		found.Summary = "The endpoint begins its reply, but the stream is cut before the end."
		found.Fix = "Look in the server's log for a crash, and check the timeouts and buffering of any proxy in front of it."
	default:
		found.Summary = "The endpoint could not be used."
	}
}
