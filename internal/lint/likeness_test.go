package lint

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"loupe/core/schema"
)

var descriptionsFile = flag.String("descriptions", "", "the MCP tools' descriptions; see testdata/README.md")

type pair struct {
	tools      []Tool
	confusable bool
}

// pairOf reads `name: description = name: description`, with / for = if the two are distinct.
func pairOf(line string) (p pair) {
	first, second, confusable := strings.Cut(line, " = ")
	if !confusable {
		first, second, _ = strings.Cut(line, " / ")
	}
	for _, text := range []string{first, second} {
		name, description, _ := strings.Cut(text, ":")
		p.tools = append(p.tools, named(name, strings.TrimSpace(description)))
	}
	p.confusable = confusable
	return p
}

func named(name, description string) Tool {
	return Tool{Function: schema.Function{Name: name, Description: description}}
}

// linesOf leaves out comments.
func linesOf(t *testing.T, path string) (lines []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func measure(t *testing.T, pairs []pair) (precision, recall float64) {
	t.Helper()
	var right, flagged, confusable float64
	for _, p := range pairs {
		found := len(LookAlikes(t.Context(), p.tools)) > 0
		if found {
			flagged++
		}
		if p.confusable {
			confusable++
		}
		if found && p.confusable {
			right++
		} else if found != p.confusable {
			t.Logf("%s, %s: flagged is %v", p.tools[0].Name, p.tools[1].Name, found)
		}
	}
	t.Logf("%d pairs, %v confusable, %v flagged, %v rightly: precision %.2f, recall %.2f", len(pairs), confusable, flagged, right, right/flagged, right/confusable)
	return right / flagged, right / confusable
}

func TestLookAlikes(t *testing.T) {
	for _, line := range []string{
		"search_products: Search the catalog for products. = find_products: Find products by keyword.",
		"get_customer: Get a customer. = get_customer_info: Get information about a customer.",
		"create_ticket: Create a support ticket. = open_ticket: Open a ticket for a customer's problem.",
		"refund_order: Refund an order. = issue_refund: Give a customer their money back.",
		"get_order_status: Get the status of an order. = track_order: Find out where an order is.",
		"search_news: Search for news articles. = get_news_by_keyword: Find news articles.",
		"delete_note: Delete a note. = forget: Use this tool when you need to remove a note.",
		"search_products: = find_products:",
		"get_order: Reads one. = fetch_orders: Lists many.",
		"ship: Sends. = ship_v2: Posts.",
		"first: 查找网页。 = second: 查找网页。",
		"subscribe: Subscribe to the newsletter. / unsubscribe: Unsubscribe from the newsletter.",
		"refund_order: Refund an order. / get_refund: Get the refund of an order.",
		"get_user: Reads one user by id. / get_users: Lists everyone. For one, use get_user.",
		"search_products: Search the products. / find_products: Find products by barcode. For keywords, use search_products.",
		"get_job: Get a job. / get_jobs: Get all jobs.",
		"list_tenants: List all tenants. / list_tenant_providers: List the providers of a tenant.",
		"get_xrefs_to: Get the references to an address. / get_xrefs_from: Get the references from an address.",
		"celsius_to_kelvin: Converts Celsius to Kelvin. / kelvin_to_celsius: Converts Kelvin to Celsius.",
		"add: Add two numbers and return the result. / subtract: Subtract two numbers and return the result.",
		"get_weather: Get the current weather for a city. / get_forecast: Get the weather forecast for a city.",
		"get_user: / get_user_orders:",
		"first: 查找网页。 / second: 发送邮件。",
		"_: / -:",
	} {
		p := pairOf(line)
		for _, tools := range [][]Tool{p.tools, {p.tools[1], p.tools[0]}} {
			if got := LookAlikes(t.Context(), tools); (len(got) == 1 && got[0].Rule == "look-alike" && got[0].Tool == tools[1].Name) != p.confusable {
				t.Errorf("%s draws %v", line, got)
			}
		}
	}
}

func TestTwinsFarApartAreFound(t *testing.T) {
	tools := []Tool{named("delete_user", "Delete a user.")}
	for i := range 510 {
		tools = append(tools, named(fmt.Sprint("open_door_", 100+i), fmt.Sprintf("Opens door %d.", i)))
	}
	got := LookAlikes(t.Context(), append(tools, named("remove_user", "Remove a user's account.")))
	if len(got) != 1 || !strings.HasPrefix(got[0].Message, "remove_user seems to do the same job as delete_user") {
		t.Errorf("got %v", got)
	}
}

func TestWrittenPairs(t *testing.T) {
	var pairs []pair
	for _, line := range linesOf(t, "testdata/written-pairs.txt") {
		pairs = append(pairs, pairOf(line))
	}
	if precision, recall := measure(t, pairs); precision < 0.9 || recall < 0.8 {
		t.Errorf("the precision is %.2f and the recall %.2f", precision, recall)
	}
}

func TestMCPPairs(t *testing.T) {
	if *descriptionsFile == "" {
		t.Skip("it needs -descriptions")
	}
	var descriptions map[string]string
	data, err := os.ReadFile(*descriptionsFile)
	if err != nil || json.Unmarshal(data, &descriptions) != nil {
		t.Fatalf("%s is no JSON object of descriptions: %v", *descriptionsFile, err)
	}
	for _, half := range []string{"tuning", "held-out"} {
		t.Run(half, func(t *testing.T) {
			var pairs []pair
			for _, line := range linesOf(t, "testdata/mcp-"+half+".txt") {
				fields := strings.Split(line, "\t")
				p := pair{confusable: fields[1] == "="}
				for _, id := range []string{fields[0], fields[2]} {
					_, name, _ := strings.Cut(id, "/")
					if descriptions[id] == "" {
						t.Fatalf("%s has no description", id)
					}
					p.tools = append(p.tools, named(name, descriptions[id]))
				}
				pairs = append(pairs, p)
			}
			measure(t, pairs)
		})
	}
}
