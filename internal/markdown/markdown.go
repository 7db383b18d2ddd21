// Package markdown renders a model's answer, which is a stranger's text.
package markdown

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Without the parsers for HTML, markup shows as the text it is instead of being dropped.
var converter = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), parsesHTML)...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), parsesHTML)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(
		extension.Linkify, extension.Strikethrough, extension.TaskList,
		// Styles in attributes would need a looser content security policy.
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	),
)

func parsesHTML(p util.PrioritizedValue) bool {
	return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
}

const maxNesting = 64

// Render returns HTML that is safe to insert: it holds no markup from the
// source and no image, and links only to web and mail addresses, in a new tab.
func Render(source string) string {
	data := []byte(source)
	document := converter.Parser().Parse(text.NewReader(data))
	var out bytes.Buffer
	if !tame(document, data, 0) || converter.Renderer().Render(&out, data, document) != nil {
		return fmt.Sprintf("<pre>%s</pre>", util.EscapeHTML(data))
	}
	return out.String()
}

// tame rewrites the links and images below a node. It reports false if the
// tree is too deep to render on the small stack that a browser allows.
func tame(parent ast.Node, source []byte, depth int) bool {
	if depth > maxNesting {
		return false
	}
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		if !tame(node, source, depth+1) {
			return false
		}
		switch node := node.(type) {
		case *ast.Image: // loading it could carry data to its host, so it waits for a click
			link := ast.NewLink()
			link.Destination = node.Destination
			link.AppendChild(link, ast.NewString([]byte("Image: ")))
			for node.HasChildren() {
				link.AppendChild(link, node.FirstChild())
			}
			parent.ReplaceChild(parent, node, link)
			tameLink(link, link.Destination, nil)
		case *ast.Link:
			tameLink(node, node.Destination, nil)
		case *ast.AutoLink:
			if node.AutoLinkType == ast.AutoLinkURL {
				tameLink(node, node.URL(source), node.Label(source))
			}
		}
		node = next
	}
	return true
}

// tameLink opens a link in a new tab, or leaves just its text if it leads elsewhere than the web.
func tameLink(link ast.Node, destination, label []byte) {
	for _, scheme := range []string{"https://", "http://", "mailto:"} {
		if bytes.HasPrefix(bytes.ToLower(destination), []byte(scheme)) {
			link.SetAttributeString("target", "_blank")
			link.SetAttributeString("rel", "noopener noreferrer")
			return
		}
	}
	parent := link.Parent()
	parent.InsertBefore(parent, link, ast.NewString(label))
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.RemoveChild(parent, link)
}
