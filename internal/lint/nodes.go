package lint

import (
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/lint/sourcemap"
)

const (
	rootPointer = "/parameters"
	// maxNesting keeps the walk of an imported schema inside a browser's small stack.
	maxNesting = 100
)

// node is a schema, or one of the schemas inside it.
type node struct {
	members []member
	pointer string
	// path names it for people, as in address.lines[].
	path string
	// property is its name, if it is a property.
	property string
	// level counts the objects and arrays that it is inside.
	level int
}

type member struct {
	keyword string
	value   gjson.Result
}

func (n node) get(keyword string) gjson.Result {
	for _, m := range n.members {
		if m.keyword == keyword {
			return m.value
		}
	}
	return gjson.Result{}
}

func (n node) has(keyword string) bool { return n.get(keyword).Exists() }

// is looks at a type or a list of types.
func (n node) is(kind string) bool { return strings.Contains(n.get("type").Raw, `"`+kind+`"`) }

func (n node) isUntyped() bool {
	return !n.has("type") && !n.has("anyOf") && !n.has("oneOf") && !n.has("allOf") && !n.has("$ref") && !n.has("const") && !n.has("enum")
}

// nodesOf lists a schema and all that it holds, outer ones first. It follows no reference.
func nodesOf(parameters []byte) (nodes []node) {
	var visit func(value gjson.Result, n node, nesting int)
	visit = func(value gjson.Result, n node, nesting int) {
		if !value.IsObject() || nesting > maxNesting {
			return
		}
		for keyword, value := range value.ForEach {
			n.members = append(n.members, member{keyword.Str, value})
		}
		nodes = append(nodes, n)
		for _, m := range n.members {
			each := func(inner func(key string) node) {
				for key, child := range m.value.ForEach {
					next := inner(key.String())
					next.pointer = sourcemap.Pointer(n.pointer+"/"+m.keyword, key.String())
					visit(child, next, nesting+1)
				}
			}
			switch m.keyword {
			case "properties":
				each(func(name string) node {
					return node{path: strings.TrimPrefix(n.path+"."+name, "."), property: name, level: n.level + 1}
				})
			case "$defs", "definitions":
				each(func(name string) node { return node{path: name, level: 1} })
			case "anyOf", "oneOf", "allOf":
				each(func(string) node { return node{path: n.path, level: n.level} })
			case "prefixItems":
				each(func(i string) node { return node{path: n.path + "[" + i + "]", level: n.level + 1} })
			case "items", "additionalProperties":
				visit(m.value, node{pointer: n.pointer + "/" + m.keyword, path: n.path + "[]", level: n.level + 1}, nesting+1)
			}
		}
	}
	visit(gjson.ParseBytes(parameters), node{pointer: rootPointer}, 0)
	return nodes
}
