package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"loupe/core/chat"
	"loupe/core/internal/seeded"
	"loupe/core/schema"
	"loupe/core/tool"
	"loupe/internal/arguments"
	"loupe/internal/jsonutil"
)

type (
	page struct {
		Cursor *string `json:"cursor"`
		Size   int     `json:"size" jsonschema:"default=10,maximum=50"`
	}
	tree struct {
		Label    string `json:"label" jsonschema:"default=leaf"`
		Children []tree `json:"children,omitempty"`
	}
	labels []string
)

// withField makes a tool of a function whose struct has the one field X.
func withField(field reflect.Type, tag string) (tool.Tool, error) {
	args := reflect.StructOf([]reflect.StructField{{Name: "X", Type: field, Tag: reflect.StructTag(tag)}})
	function := reflect.MakeFunc(reflect.FuncOf([]reflect.Type{args}, nil, false), func([]reflect.Value) []reflect.Value { return nil })
	return tool.New("f", "", function.Interface())
}

// call checks the arguments as an agent does, and returns what the model would get.
func call(t tool.Tool, text string, run *tool.RunContext) (string, error) {
	checker, err := arguments.NewChecker(t.Parameters)
	if err != nil {
		return "", err
	}
	given, err := arguments.Parse(text)
	if err == nil {
		given, _, err = checker.Check(given, false)
	}
	if err != nil {
		return "", err
	}
	result, err := t.Run(context.Background(), &tool.Call{Arguments: given, RunContext: func() *tool.RunContext { return run }})
	if err != nil {
		return "", err
	}
	return tool.Text(result)
}

func TestFieldSchemas(t *testing.T) {
	for _, c := range []struct {
		value    any
		tag      string
		want     string
		optional bool
	}{
		{"", ``, `{"type":"string"}`, false},
		{true, `json:",omitempty"`, `{"type":"boolean"}`, true},
		{1.5, `json:",omitzero"`, `{"type":"number"}`, true},
		{uint8(0), ``, `{"type":"integer","minimum":0,"maximum":255}`, false},
		{new(0), ``, `{"anyOf":[{"type":"integer"},{"type":"null"}]}`, true},
		{new(0), `jsonschema:"required,minimum=1"`, `{"anyOf":[{"type":"integer","minimum":1},{"type":"null"}]}`, false},
		{[]byte{}, ``, `{"type":"string","description":"Bytes in base64."}`, false},
		{[2]int{}, ``, `{"type":"array","items":{"type":"integer"},"minItems":2,"maxItems":2}`, false},
		{map[string]any{}, ``, `{"type":"object","additionalProperties":true}`, false},
		{map[int]bool{}, ``, `{"type":"object","propertyNames":{"pattern":"^-?[0-9]+$"},"additionalProperties":{"type":"boolean"}}`, false},
		{time.Time{}, ``, `{"type":"string","format":"date-time"}`, false},
		{netip.AddrPort{}, ``, `{"type":"string"}`, false},
		{json.RawMessage{}, ``, `{}`, false},
		{tree{}, ``, `{"$ref":"#/$defs/tree"}`, false},
		{0, `json:",string"`, `{"type":"string","description":"A JSON integer, written as a string."}`, false},
		{0, `jsonschema:"default=3, minimum= 1,enum=1,enum=3"`, `{"type":"integer","enum":[1,3],"minimum":1,"default":3}`, true},
		{"", `jsonschema:"description=Short, or long,pattern=^\\d{2,3}$"`, `{"type":"string","description":"Short, or long","pattern":"^\\d{2,3}$"}`, false},
		{"", `jsonschema:"title=T,enum=5,example=5" jsonschema_description:"a=b"`, `{"type":"string","title":"T","description":"a=b","enum":["5"],"examples":["5"]}`, false},
		{labels{}, `jsonschema:"enum=a,default=a,minItems=1,uniqueItems"`, `{"type":"array","items":{"type":"string","enum":["a"]},"minItems":1,"uniqueItems":true,"default":["a"]}`, true},
		{[]*int{}, `jsonschema:"enum=1"`, `{"type":"array","items":{"anyOf":[{"type":"integer","enum":[1]},{"type":"null"}]}}`, false},
	} {
		made, err := withField(reflect.TypeOf(c.value), c.tag)
		got := gjson.ParseBytes(made.Parameters)
		if err != nil || got.Get("properties.X").Raw != c.want || got.Get("required").Exists() == c.optional {
			t.Errorf("%T `%s`\n got %s, %v\nwant %s", c.value, c.tag, got.Raw, err, c.want)
		}
	}
}

func TestBadFields(t *testing.T) {
	for _, c := range []struct {
		value     any
		tag, want string
	}{
		{make(chan int), ``, "f.X: JSON cannot carry the type chan"},
		{[]io.Reader{}, ``, "f.X[]: JSON cannot carry the type io.Reader"},
		{map[bool]int{}, ``, "keys of type bool"},
		{struct{ _ int }{}, ``, "no field of the struct is exported"},
		{"", `json:"°C"`, `pass over the JSON name "°C"`},
		{"", `jsonschema:"city,minLength=1"`, "write a description as description=…"},
		{"", `jsonschema:"pattern=("`, "missing closing )"},
		{"", `jsonschema:"minimum=1"`, "minimum applies to numbers only"},
		{"", `jsonschema:"minItems=1"`, "minItems applies to arrays only"},
		{"", `jsonschema:"minLength=-1"`, "not a count"},
		{0, `jsonschema:"default=many"`, `"many" is not a valid integer`},
		{0, `jsonschema:"multipleOf=0"`, "out of range"},
		{0, `jsonschema:"nullable"`, "only a pointer"},
	} {
		if _, err := withField(reflect.TypeOf(c.value), c.tag); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%T `%s`: got %v, want %s", c.value, c.tag, err, c.want)
		}
	}
}

// Any tag gives either a problem or a schema that calls can be checked against.
func FuzzTag(f *testing.F) {
	values := []any{0, "", json.RawMessage{}, 0.5, []int{}, new(0)}
	for kind := range uint8(len(values)) {
		for _, tag := range []string{"minimum= 1,maximum=1e3,default=2", "multipleOf=0", `pattern=^\d{2,3}$,enum=a\,b`, "minItems=1,uniqueItems,example=true", "description=a, b,nullable"} {
			f.Add(tag, kind)
		}
	}
	f.Fuzz(func(t *testing.T, tag string, kind uint8) {
		if made, err := withField(reflect.TypeOf(values[int(kind)%len(values)]), fmt.Sprintf("jsonschema:%q", tag)); err == nil {
			if _, err = arguments.NewChecker(made.Parameters); err != nil {
				t.Errorf("%s: %v", made.Parameters, err)
			}
		}
	})
}

func TestBadFunctions(t *testing.T) {
	for want, function := range map[string]any{
		"needs a function, not int":       5,
		"needs a function, not func()":    (func())(nil),
		"2 plain parameters, but 0 names": func(_, _ int) {},
		"put several results in a struct": func() (int, int) { return 0, 0 },
		"a result of type chan":           func() chan int { return nil },
		"take *tool.RunContext":           func(tool.RunContext) {},
	} {
		if _, err := tool.New("f", "", function); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStructFieldsFollowEncodingJSON(t *testing.T) {
	type args struct {
		page
		Size   string `json:"size"`
		Secret string `json:"-"`
		Narrow labels `json:"narrow" jsonschema:"maxLength=1"`
		Wide   labels
		_      int
	}
	made := tool.Must(tool.New("f", "Do.\n\nArgs:\n  Size: By its Go name.", func(*args) {}))
	want := `{"type":"object","properties":{"cursor":{"anyOf":[{"type":"string"},{"type":"null"}]},"size":{"type":"string","description":"By its Go name."},` +
		`"narrow":{"type":"array","items":{"type":"string","maxLength":1}},"Wide":{"type":"array","items":{"type":"string"}}},"required":["size","narrow","Wide"]}`
	if made.Description != "Do." || string(made.Parameters) != want {
		t.Errorf("got %q %s", made.Description, made.Parameters)
	}
}

func TestCalls(t *testing.T) {
	for _, c := range []struct {
		name            string
		function        any
		params          []string
		arguments, want string
	}{
		{"64 bits", func(n int64) int64 { return n }, []string{"n"}, `{"n":9007199254740993}`, `9007199254740993`},
		{"overflow", func(int64) {}, []string{"n"}, `{"n":1e30}`, `n: number 1000000000000000000000000000000 does not fit the type int64`},
		{"overflow of a float32", func(float32) {}, []string{"n"}, `{"n":1e39}`, `n: number 1e39 does not fit the type float32`},
		{"64 bits in any", func(v any) any { return v }, []string{"v"}, `{"v":{"id":[-9007199254740993]}}`, `{"id":[-9007199254740993]}`},
		{"their neighbours stay float64", func(s struct{ V []any }) string { return fmt.Sprintf("%T %T %T", s.V...) }, nil, `{"V":[1,0.5,9007199254740993]}`, `float64 float64 json.Number`},
		{"bad time", func(time.Time) {}, []string{"at"}, `{"at":"noon"}`, `at: parsing time "noon"`},
		{"absent pointer", func(n *int) bool { return n == nil }, []string{"n"}, `{}`, `true`},
		{"variadic", func(n ...int) []int { return n }, []string{"n"}, `{"n":[1,2]}`, `[1,2]`},
		{"absent variadic", func(n ...int) int { return len(n) }, []string{"n"}, `{}`, `0`},
		{"default", func(p *page) int { return p.Size }, nil, `{}`, `10`},
		{"zero is not absent", func(p page) int { return p.Size }, nil, `{"size":0}`, `0`},
		{"defaults at depth", func(m map[string]*tree) any { return m }, []string{"m"}, `{"m":{"a":{"children":[{}]}}}`, `{"a":{"label":"leaf","children":[{"label":"leaf"}]}}`},
		{"another case is no way past a limit", func(p []page) int { return p[0].Size }, []string{"p"}, `{"p":[{"ſize":99}]}`, `p.0.ſize is not a parameter`},
		{"any keeps its keys", func(v any) any { return v }, []string{"v"}, `{"v":{"a":[{"b":1}]}}`, `{"a":[{"b":1}]}`},
		{"error", func() (int, error) { return 1, errors.New("no") }, nil, `{}`, `no`},
		{"no result", func() error { return nil }, nil, `{}`, `null`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := call(tool.Must(tool.New("f", "", c.function, c.params...)), c.arguments, nil)
			if got != c.want && (err == nil || !strings.HasPrefix(err.Error(), c.want)) {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestInjectedParametersAreHidden(t *testing.T) {
	made := tool.Must(tool.New("f", "", func(ctx context.Context, run *tool.RunContext, word string, a *tool.Agent, team *tool.Team,
		images tool.Images, videos tool.Videos, audios tool.Audios, files tool.Files,
	) []any {
		return []any{ctx != nil, run.UserID, word, a.Name, team == nil, images[0].Name, videos[0].Name, audios[0].Name, len(files)}
	}, "word"))
	got, err := call(made, `{"word":"w"}`, &tool.RunContext{UserID: "u", Agent: &tool.Agent{Name: "a"}, Media: []chat.Media{
		{Kind: chat.Audio, Name: "wav"}, {Kind: chat.Image, Name: "png"}, {Kind: chat.Video, Name: "mp4"},
	}})
	if err != nil || got != `[true,"u","w","a",true,"png","mp4","wav",0]` {
		t.Errorf("got %s, %v", got, err)
	}
	if keys := gjson.GetBytes(made.Parameters, "properties.@keys").Raw; keys != `["word"]` || len(made.Hidden) != 7 || !slices.Contains(made.Hidden, "tool.Images") {
		t.Errorf("the model sees %s, and %q are hidden", keys, made.Hidden)
	}
}

func TestAcceptedValuesReachTheFunction(t *testing.T) {
	type inner struct {
		Flag bool    `json:"flag"`
		Note *string `json:"note"`
	}
	type args struct {
		Text    string
		Big     int64
		Small   uint8
		Real    float64
		Pair    [2]int16
		Bytes   []byte          `json:",omitempty"`
		List    []inner         `json:",omitempty"`
		Maybe   *inner          `json:",omitempty"`
		Counter int             `json:",string"`
		ByID    map[int32]inner `json:",omitempty"`
	}
	echo := tool.Must(tool.New("echo", "", func(a args) args { return a }))
	seeded.Check(t, func(t *rapid.T) {
		sent := string(jsonutil.Must(rapid.Make[args]().Draw(t, "args")))
		if got, err := call(echo, sent, nil); err != nil || got != sent {
			t.Fatalf("sent %s\n got %s, %v", sent, got, err)
		}
	})
}

func TestStrictNullsMeanDefaults(t *testing.T) {
	made := tool.Must(tool.New("f", "", func(t tree) tree { return t }))
	strict, err := schema.Function{Parameters: made.Parameters}.Strictly()
	if err != nil {
		t.Fatal(err)
	}
	const text = `{"label":null,"children":[{"label":null,"children":null}]}`
	for _, made.Parameters = range []json.RawMessage{strict.Parameters, made.Parameters} {
		if _, err := call(made, text, nil); err != nil {
			t.Errorf("%s: %v", made.Parameters, err)
		}
	}
	if got, _ := call(made, text, nil); got != `{"label":"leaf","children":[{"label":"leaf"}]}` {
		t.Errorf("got %s", got)
	}
}
