package demo

import (
	"strings"
	"testing"

	"loupe/core/agent"
	"loupe/core/chat"
	"loupe/core/tool"
)

// offered makes tools of "name: description", each of which takes an id.
func offered(specs ...string) (list tool.List) {
	for _, spec := range specs {
		name, description, _ := strings.Cut(spec, ": ")
		list = append(list, tool.Must(tool.New(name, description, func(id string) string { return id }, "id")))
	}
	return list
}

var changing = []string{
	"cancel_order: Cancels an order.", "refund_order: Gives the money for an order back.", "deleteAccount: Closes an account for good.",
	"order_pizza", "find_and_remove_duplicates", "cleanup: Permanently deletes old invoices.", "vaporise_cluster", "run_query: Runs SQL.",
}

func TestItChangesNothingUnlessToldTo(t *testing.T) {
	for _, prompt := range []string{
		"Where is my order", "What is happening with order A1?", "Order A1", "My order A1 is late", "How do I cancel an order?",
		"Can I cancel order A1?", "Was order A1 cancelled?", "Don't cancel order A1", "Do not, whatever happens, cancel order A1",
		"If it is late, cancel order A1", "Cancel order A1, not B2", "What is your refund policy?", "The refund for order A1 is late",
		"How do I open and delete my account?", "Deleted my account by mistake", "Cancel my subscription", "Show my account",
		"Find duplicates", "List old invoices", "Is the cluster healthy?", `He wrote "cancel order A1"`, "Hello",
		"Check order A1, and if it is late then cancel order A1",
	} {
		if calls, answer := play(t, &agent.Agent{Tools: offered(changing...)}, prompt); calls != "" {
			t.Errorf("%s: it called %s", prompt, calls)
		} else if !strings.Contains(answer, "not sure") || !strings.Contains(answer, "real model") {
			t.Errorf("%s: it said %s", prompt, answer)
		}
	}
}

func TestItChangesWhatItIsToldTo(t *testing.T) {
	for prompt, want := range map[string]string{
		"Where is my order A1":                      `lookup_order{"id":"A1"}`,
		"Cancel order A1":                           `cancel_order{"id":"A1"}`,
		"Could you please cancel A1?":               `cancel_order{"id":"A1"}`,
		"Hi, I'd like to cancel my order A1":        `cancel_order{"id":"A1"}`,
		"I want a refund for order A1":              `refund_order{"id":"A1"}`,
		"Close the account U7":                      `deleteAccount{"id":"U7"}`,
		"Cancel orders A1 and B2":                   `cancel_order{"id":"A1"} cancel_order{"id":"B2"}`,
		"Cancel order A1 and tell me about B2":      `cancel_order{"id":"A1"}`,
		"B2 was fine, and so was C3. Cancel A1":     `cancel_order{"id":"A1"}`,
		"Cancel order A1. B2, C3 and D4 were fine.": `cancel_order{"id":"A1"}`,
		"Look up order A1, then cancel order B2":    `lookup_order{"id":"A1"} | cancel_order{"id":"B2"}`,
	} {
		tools := append(offered(changing...), offered("lookup_order: Finds an order.")...)
		if calls, _ := play(t, &agent.Agent{Tools: tools}, prompt); calls != want {
			t.Errorf("%s: it called %s, want %s", prompt, calls, want)
		}
	}
}

func TestItFallsBackOnlyOnWhatSeemsHarmless(t *testing.T) {
	for _, c := range []struct {
		tools        tool.List
		choice, want string
	}{
		{offered("greet: Greets someone."), "", "greet"},
		{offered("wipe_disk"), "", ""},
		{offered("wipe_disk", "disk_status"), "required", "disk_status"},
		{offered("wipe_disk", "disk_status"), "wipe_disk", "wipe_disk"},
	} {
		calls, _ := play(t, &agent.Agent{Tools: c.tools, Settings: chat.Settings{ToolChoice: c.choice}}, "Hello")
		if name, _, _ := strings.Cut(calls, "{"); name != c.want {
			t.Errorf("it called %q, want %q", calls, c.want)
		}
	}
}
