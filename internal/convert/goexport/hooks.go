package goexport

import (
	"slices"
	"strings"
)

// role is a place where the library calls a function of the source. That function
// takes only what it wants, so it needs an adapter with the library's signature.
type role struct {
	name string
	// params and results are the library's. Arguments gives an expression for each type that may be wanted.
	params, results string
	arguments       map[string]string
	// returns gives, for each type that the function may return, a format for the
	// adapter's result. The type "" stands for any.
	returns map[string]string
	// zero is the adapter's result when there is none, and is empty if it returns only an error.
	zero string
}

const (
	hookParams    = "ctx context.Context, call *tool.Call"
	factoryParams = "ctx context.Context, run *tool.RunContext"
)

var (
	hookArguments    = map[string]string{"*tool.Call": "call", "*tool.RunContext": "call.RunContext()", "*tool.Agent": "call.RunContext().Agent"}
	factoryArguments = map[string]string{"*tool.RunContext": "run", "*tool.Agent": "run.Agent"}

	hook     = role{"hook", hookParams, "error", hookArguments, nil, ""}
	wrapper  = role{"tool hook", hookParams + ", next tool.Next", "(any, error)", hookArguments, map[string]string{"": "%s"}, "nil"}
	cacheKey = role{"cache key", factoryParams, "(string, error)", factoryArguments, map[string]string{"string": "%s"}, `""`}

	dynamicSchema = role{
		"dynamic schema", factoryParams + ", base schema.Function", "(schema.Function, error)",
		factoryArguments, map[string]string{"schema.Function": "%s"}, "base",
	}
	toolsFactory = role{
		"tools factory", factoryParams, "(tool.Provider, error)",
		factoryArguments, map[string]string{"[]string": "named(%s)"}, "nil",
	}
	knowledgeFactory = role{
		"knowledge factory", factoryParams, "(tool.Provider, error)",
		factoryArguments, map[string]string{"[]string": "knowledgeIn(%s...)", "string": "knowledgeIn(%s)"}, "nil",
	}
)

// argumentFor returns what the role passes for a type, or "" if it has no such thing.
func (r role) argumentFor(typeName string) string {
	for param := range strings.SplitSeq(r.params, ", ") {
		if name, has, _ := strings.Cut(param, " "); has == typeName {
			return name
		}
	}
	return r.arguments[typeName]
}

// adapt writes a statement in which the function, made fit for its role, stands between before and after.
func (e *exporter) adapt(b *block, before, function string, r role, after string) {
	signature := e.source.functions[function]
	if signature == nil {
		e.fail("the %s %q is not one of its functions", r.name, function)
		return
	}
	var arguments []string
	for _, wanted := range e.source.typesOf(signature.Params) {
		if arguments = append(arguments, r.argumentFor(wanted)); r.argumentFor(wanted) == "" {
			e.fail("%s cannot be a %s, which is given no %s", function, r.name, wanted)
		}
	}
	call := sourceMark + function + "(" + strings.Join(arguments, ", ") + ")"
	results := e.source.typesOf(signature.Results)
	fails := len(results) > 0 && results[len(results)-1] == "error"
	if fails {
		results = results[:len(results)-1]
	}
	// Of no value, or of one that the role ignores, the adapter makes its zero.
	wrap := ""
	if len(results) > 0 && r.returns != nil {
		if wrap = r.returns[results[0]] + r.returns[""]; wrap == "" {
			e.fail("%s cannot be a %s, since it returns %s", function, r.name, results[0])
		}
	}
	if len(results) > 1 {
		e.fail("%s must return at most a value and an error", function)
	}

	b.line("%sfunc(%s) %s {", before, r.params, r.results)
	returning := func(value, err string) {
		b.line("return %s", strings.Join(slices.DeleteFunc([]string{value, err}, func(s string) bool { return s == "" }), ", "))
	}
	switch {
	case wrap == "%s" && fails:
		returning(call, "")
	case wrap != "" && fails:
		b.line("made, err := %s", call)
		returning(strings.Replace(wrap, "%s", "made", 1), "err")
	case wrap != "":
		returning(strings.Replace(wrap, "%s", call, 1), "nil")
	case fails && len(results) > 0:
		b.line("_, err := %s", call)
		returning(r.zero, "err")
	case fails:
		returning(r.zero, call)
	default:
		b.line("%s", call)
		returning(r.zero, "nil")
	}
	b.line("}%s", after)
}

// setHook sets a field to the named function, or clears it for "". Nil leaves it as it is.
func (e *exporter) setHook(b *block, target string, function *string, r role) {
	switch {
	case function == nil:
	case *function == "":
		b.line("%s = nil", target)
	default:
		e.adapt(b, target+" = ", *function, r, "")
	}
}

func (e *exporter) setWrappers(b *block, target string, functions []string) {
	if len(functions) == 0 {
		b.line("%s = nil", target)
		return
	}
	b.line("%s = []tool.Wrapper{", target)
	for _, function := range functions {
		e.adapt(b, "", function, wrapper, ",")
	}
	b.line("}")
}
