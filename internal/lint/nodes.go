package lint

import (
	"slices"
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
	property   string
	isOptional bool
	// way lists the keywords that lead to it from the top.
	way []string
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

// isUntyped reports whether it describes a value, and takes any. A condition on another's value needs no type.
func (n node) isUntyped() bool {
	return !slices.ContainsFunc(n.way, among("propertyNames not if then else")) &&
		!n.has("type") && !n.has("anyOf") && !n.has("oneOf") && !n.has("allOf") && !n.has("$ref") && !n.has("const") && !n.has("enum")
}

func (n node) isRoot() bool { return n.pointer == rootPointer }

func (n node) isParameter() bool { return len(n.way) == 1 && n.way[0] == "properties" }

func (n node) isObject() bool { return n.is("object") || n.has("properties") }

func (n node) isMap() bool {
	values := n.get("additionalProperties")
	return values.IsObject() || values.Type == gjson.True || n.has("patternProperties")
}

func (n node) enumHas(is func(gjson.Result) bool) bool {
	return slices.ContainsFunc(n.get("enum").Array(), is)
}

// isReachedBy reports whether these keywords alone lead to it.
func (n node) isReachedBy(keywords string) bool {
	return !slices.ContainsFunc(n.way, outside(keywords))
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
			way := append(slices.Clip(n.way), m.keyword)
			each := func(inner func(key string) node) {
				for key, child := range m.value.ForEach {
					next := inner(key.String())
					next.pointer, next.way = sourcemap.Pointer(n.pointer+"/"+m.keyword, key.String()), way
					visit(child, next, nesting+1)
				}
			}
			switch m.keyword {
			case "properties":
				required := map[string]bool{}
				for _, name := range n.get("required").Array() {
					required[name.Str] = true
				}
				each(func(name string) node {
					return node{path: strings.TrimPrefix(n.path+"."+name, "."), property: name, isOptional: !required[name], level: n.level + 1}
				})
			case "$defs", "definitions":
				each(func(name string) node { return node{path: name, level: 1} })
			case "anyOf", "oneOf", "allOf":
				each(func(string) node { return node{path: n.path, level: n.level} })
			case "patternProperties":
				each(func(string) node { return node{path: n.path + "[]", level: n.level + 1} })
			case "prefixItems":
				each(func(i string) node { return node{path: n.path + "[" + i + "]", level: n.level + 1} })
			case "items", "additionalProperties":
				visit(m.value, node{pointer: n.pointer + "/" + m.keyword, path: n.path + "[]", level: n.level + 1, way: way}, nesting+1)
			case "propertyNames", "not", "if", "then", "else", "contains":
				visit(m.value, node{pointer: n.pointer + "/" + m.keyword, path: n.path, level: n.level, way: way}, nesting+1)
			}
		}
	}
	visit(gjson.ParseBytes(parameters), node{pointer: rootPointer}, 0)
	return nodes
}
