package gosdk

import (
	"fmt"
	"go/constant"
	"path"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/goplus/ixgo"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loupe/internal/source/golang/gosdk/adk"
	"loupe/internal/source/golang/gosource"
)

const (
	mcpPackage    = gosource.MCPModule + "/mcp"
	schemaPackage = "github.com/google/jsonschema-go/jsonschema"
)

var adkModules = []string{gosource.ADKModule, gosource.ADKModule + "/v2"}

// members are a package's names, each with a reflect.Type, a string constant, a function or a variable's address.
type members map[string]any

// A program can also name each type that these lead to. Transports and HTTP handlers
// are left out, which is how the statements that would serve are known.
func init() {
	register(mcpPackage, members{
		"NewServer": mcp.NewServer, "ResourceNotFoundError": mcp.ResourceNotFoundError,
		"HasParams": mcp.HasParams, "NewSchemaCache": mcp.NewSchemaCache,

		"TextContent": reflect.TypeFor[mcp.TextContent](), "ImageContent": reflect.TypeFor[mcp.ImageContent](),
		"AudioContent": reflect.TypeFor[mcp.AudioContent](), "ResourceLink": reflect.TypeFor[mcp.ResourceLink](),
		"EmbeddedResource": reflect.TypeFor[mcp.EmbeddedResource](), "ListToolsResult": reflect.TypeFor[mcp.ListToolsResult](),
		"CallToolParams": reflect.TypeFor[mcp.CallToolParams](),

		"CallToolRequest": reflect.TypeFor[mcp.CallToolRequest](), "ListToolsRequest": reflect.TypeFor[mcp.ListToolsRequest](),
		"CompleteRequest": reflect.TypeFor[mcp.CompleteRequest](), "InitializedRequest": reflect.TypeFor[mcp.InitializedRequest](),
		"GetPromptRequest": reflect.TypeFor[mcp.GetPromptRequest](), "ReadResourceRequest": reflect.TypeFor[mcp.ReadResourceRequest](),
		"SubscribeRequest": reflect.TypeFor[mcp.SubscribeRequest](), "UnsubscribeRequest": reflect.TypeFor[mcp.UnsubscribeRequest](),
		"IconThemeLight": mcp.IconThemeLight, "IconThemeDark": mcp.IconThemeDark,
	})
	register(schemaPackage, members{"ForType": jsonschema.ForType})
	for _, module := range adkModules {
		context := reflect.TypeFor[adk.Context]()
		register(module+"/tool", members{"Tool": reflect.TypeFor[adk.Tool](), "Context": context})
		register(module+"/agent", members{"Context": context, "ToolContext": context})
		register(module+"/tool/functiontool", members{"Config": reflect.TypeFor[adk.Config]()})
		register(module+"/session", members{
			"State": reflect.TypeFor[adk.State](), "ReadonlyState": reflect.TypeFor[adk.ReadonlyState](),
			"EventActions": reflect.TypeFor[adk.EventActions](), "ErrStateKeyNotExist": &adk.ErrStateKeyNotExist,
			"KeyPrefixApp": "app:", "KeyPrefixUser": "user:", "KeyPrefixTemp": "temp:",
		})
	}
}

func register(importPath string, all members) {
	pkg := &ixgo.Package{
		Name: path.Base(importPath), Path: importPath,
		NamedTypes: map[string]reflect.Type{}, AliasTypes: map[string]reflect.Type{},
		Funcs: map[string]reflect.Value{}, Vars: map[string]reflect.Value{}, TypedConsts: map[string]ixgo.TypedConst{},
	}
	for name, member := range all {
		t, isType := member.(reflect.Type)
		switch value := reflect.ValueOf(member); {
		case isType && t.Name() == name && t.PkgPath() == importPath:
			pkg.NamedTypes[name] = t
		case isType:
			pkg.AliasTypes[name] = t
		case value.Kind() == reflect.String:
			pkg.TypedConsts[name] = ixgo.TypedConst{Typ: value.Type(), Value: constant.MakeString(value.String())}
		case value.Kind() == reflect.Func:
			pkg.Funcs[name] = value
		default:
			pkg.Vars[name] = value
		}
	}
	ixgo.RegisterPackage(pkg)
}

// Compiled code cannot instantiate a generic function with a type of the program's,
// so these are interpreted, and hand the type on by reflection.
const (
	mcpGenerics = `package mcp
import ("context"; "` + mcpPackage + `")
type ToolHandlerFor[In, Out any] func(context.Context, *mcp.CallToolRequest, In) (*mcp.CallToolResult, Out, error)
func AddTool[In, Out any](s *mcp.Server, t *mcp.Tool, h ToolHandlerFor[In, Out]) { add(s, t, h) }
func add(*mcp.Server, *mcp.Tool, any)`

	schemaGenerics = `package jsonschema
import ("reflect"; "` + schemaPackage + `")
func For[T any](o *jsonschema.ForOptions) (*jsonschema.Schema, error) { return jsonschema.ForType(reflect.TypeOf((*T)(nil)).Elem(), o) }
func Ptr[T any](value T) *T { return &value }`

	adkGenerics = `package functiontool
import ("%[1]s/tool"; "%[1]s/tool/functiontool")
type Func[Args, Results any] func(tool.Context, Args) (Results, error)
func New[Args, Results any](c functiontool.Config, h Func[Args, Results]) (tool.Tool, error) { return add(c, h) }
func add(functiontool.Config, any) (tool.Tool, error)`
)

// Install completes the SDKs' packages in an interpreter's context. What its programs give them goes to r.
func (r *Registry) Install(ctx *ixgo.Context) {
	generics := map[string]string{mcpPackage: mcpGenerics, schemaPackage: schemaGenerics}
	ctx.RegisterExternal(mcpPackage+".NewServer", r.newServer)
	ctx.RegisterExternal(mcpPackage+"@patch.add", r.addMCPTool)
	for _, module := range adkModules {
		generics[module+"/tool/functiontool"] = fmt.Sprintf(adkGenerics, module)
		ctx.RegisterExternal(module+"/tool/functiontool@patch.add", r.addADKTool)
	}
	for importPath, code := range generics {
		if err := ctx.RegisterPatch(importPath, code); err != nil {
			panic(err) // the code is fixed
		}
	}
}
