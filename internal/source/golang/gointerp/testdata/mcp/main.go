// A server that makes its tools in each of the usual ways.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var address = flag.String("http", "", "serve HTTP at this address")

var greeting string

type Paging struct {
	Cursor *string `json:"cursor" jsonschema:"Where the last page ended, if any."`
	Size   uint8   `json:"size,omitempty"`
}

type Genre string

const Poetry Genre = "poetry"

type Query struct {
	Paging
	Words  []string           `json:"words" jsonschema:"All of these must occur."` // The SDK reads no comment.
	Genre  Genre              `json:"genre,omitzero" jsonschema_description:"Nor this tag."`
	Since  time.Time          `json:"since,omitzero"`
	Weight map[string]float64 `json:"weight,omitempty"`
	Shelf  *[2]int16          `json:"shelf,omitempty"`
	Extra  any                `json:"extra,omitempty"`
	Hidden bool               `json:"-"`
}

type Book struct {
	Title string `json:"title"`
	Weeks int    `json:"weeks,omitempty"`
}

type Library struct{ books []Book }

func openLibrary(titles ...string) (*Library, error) {
	library := &Library{}
	for _, title := range titles {
		library.shelve(title)
	}
	return library, nil
}

func (l *Library) shelve(title string) { l.books = append(l.books, Book{Title: title}) }

func (l *Library) Close() { l.books = nil }

func (l *Library) Search(_ context.Context, _ *mcp.CallToolRequest, query Query) (*mcp.CallToolResult, []Book, error) {
	found := []Book{}
	for _, book := range l.books {
		if strings.Contains(book.Title, strings.Join(query.Words, " ")) {
			found = append(found, book)
		}
	}
	return nil, found, nil
}

func lender(limit int) mcp.ToolHandlerFor[*Book, *Book] {
	return func(ctx context.Context, request *mcp.CallToolRequest, book *Book) (*mcp.CallToolResult, *Book, error) {
		if err := request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: "loan", Progress: 1}); err != nil {
			return nil, nil, err
		}
		if book.Weeks > limit {
			return nil, nil, fmt.Errorf("at most %d weeks", limit)
		}
		return nil, book, nil
	}
}

// Text is exported, but no tool.
func Text(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func addLending(ctx context.Context, server *mcp.Server, limit int) error {
	schema, err := jsonschema.For[Book](nil)
	if err != nil {
		return err
	}
	schema.Properties["weeks"].Default = json.RawMessage("2")
	schema.Properties["weeks"].Minimum = jsonschema.Ptr(1.0)
	mcp.AddTool(server, &mcp.Tool{Name: "lend", Description: "Lend a book.", InputSchema: schema}, lender(limit))
	signal.Ignore(os.Interrupt)
	return ctx.Err()
}

func closedStacks(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params.Name == "hours_archive" {
			refusal := &mcp.CallToolResult{}
			refusal.SetError(errors.New("staff only"))
			return refusal, nil
		}
		return next(ctx, method, request)
	}
}

func main() {
	flag.Parse()
	log.Println("starting")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	library, err := openLibrary("Odes", "Old Maps")
	if err != nil {
		log.Fatal(err)
	}
	defer library.Close()
	greeting = "Welcome"

	server := mcp.NewServer(&mcp.Implementation{Name: "search"}, &mcp.ServerOptions{PageSize: 2})
	mcp.AddTool(server, &mcp.Tool{Name: "search", Description: "Find " + "books."}, library.Search)
	if err := addLending(context.Background(), server, 4); err != nil {
		log.Fatal(err)
	}
	type visitor struct {
		Name string `json:"name" jsonschema:"Who has come."`
	}
	visits := 0
	mcp.AddTool(server, &mcp.Tool{Name: "greet"}, func(_ context.Context, _ *mcp.CallToolRequest, in visitor) (*mcp.CallToolResult, any, error) {
		visits++
		return Text(fmt.Sprintf("%s, %s: visit %d", greeting, in.Name, visits)), nil, nil
	})
	for _, room := range []string{"archive", "hall", "loft"} {
		mcp.AddTool[any, any](server, &mcp.Tool{Name: "hours_" + room}, func(context.Context, *mcp.CallToolRequest, any) (*mcp.CallToolResult, any, error) {
			return Text(room + " opens at nine"), nil, nil
		})
	}
	server.AddTool(&mcp.Tool{Name: "echo", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return Text(string(request.Params.Arguments)), nil
	})
	server.RemoveTools("hours_loft")
	server.AddReceivingMiddleware(closedStacks)
	library.shelve("Old Songs")

	if *address != "" {
		log.Fatal(http.ListenAndServe(*address, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)))
	}
	if err := server.Run(ctx, &mcp.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
	library.Close()
}
