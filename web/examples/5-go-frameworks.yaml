title: Go SDKs
examples:
  - title: MCP Go SDK
    about: A server as you would write it. Its tools have the schemas that the SDK makes.
    shows: P-17 is in Oslo
    project:
      version: 1
      prompt: Where is parcel P-17?
      source:
        language: go
        code: |
          package main

          import (
          	"context"
          	"log"

          	"github.com/modelcontextprotocol/go-sdk/mcp"
          )

          type Parcel struct {
          	ID string `json:"parcel_id" jsonschema:"The number on the label, such as P-17."`
          }

          type Place struct {
          	Report string `json:"report"`
          }

          func track(_ context.Context, _ *mcp.CallToolRequest, parcel Parcel) (*mcp.CallToolResult, Place, error) {
          	return nil, Place{parcel.ID + " is in Oslo"}, nil // sample data
          }

          func main() {
          	server := mcp.NewServer(&mcp.Implementation{Name: "parcels"}, nil)
          	mcp.AddTool(server, &mcp.Tool{Name: "track_parcel", Description: "Find where a parcel is now."}, track)
          	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
          		log.Fatal(err)
          	}
          }

  - title: Google's ADK
    about: An agent with a function tool, whose instruction and tools Loupe takes over.
    shows: P-17 is in Oslo
    project:
      version: 1
      prompt: Where is parcel P-17?
      source:
        language: go
        code: |
          package main

          import (
          	"log"

          	"google.golang.org/adk/v2/agent"
          	"google.golang.org/adk/v2/agent/llmagent"
          	"google.golang.org/adk/v2/tool"
          	"google.golang.org/adk/v2/tool/functiontool"
          )

          type Parcel struct {
          	ID string `json:"parcel_id" jsonschema:"The number on the label, such as P-17."`
          }

          type Place struct {
          	Report string `json:"report"`
          }

          func track(_ agent.Context, parcel Parcel) (Place, error) {
          	return Place{parcel.ID + " is in Oslo"}, nil // sample data
          }

          func main() {
          	tracking, err := functiontool.New(functiontool.Config{Name: "track_parcel", Description: "Find where a parcel is now."}, track)
          	if err != nil {
          		log.Fatal(err)
          	}
          	_, err = llmagent.New(llmagent.Config{Name: "tracker", Instruction: "Be brief.", Tools: []tool.Tool{tracking}})
          	if err != nil {
          		log.Fatal(err)
          	}
          }
