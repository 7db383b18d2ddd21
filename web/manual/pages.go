package main

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

const indexName = "index.md"

var markdown = goldmark.New(
	goldmark.WithParserOptions(parser.WithAutoHeadingID()),
	// Styles in attributes would need a looser content security policy.
	goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
)

// manual is the Markdown files of one folder of the project.
type manual struct {
	project fs.FS
	folder  string
	pages   []*page
}

type page struct {
	Title, Address string
	Headings       []heading

	name     string
	source   []byte
	document ast.Node
}

type heading struct {
	Level    int
	ID, Text string
}

// section is one group of the sidebar.
type section struct {
	Title string
	Pages []*page
}

func read(project fs.FS, folder string) (*manual, error) {
	m := &manual{project: project, folder: folder}
	names, _ := fs.Glob(project, path.Join(folder, "*.md")) // the pattern is valid
	for _, name := range names {
		source, err := fs.ReadFile(project, name)
		if err != nil {
			return nil, err
		}
		m.pages = append(m.pages, parse(path.Base(name), source))
	}
	return m, nil
}

func parse(name string, source []byte) *page {
	p := &page{Title: name, Address: strings.TrimSuffix(name, ".md") + ".html", name: name, source: source}
	p.document = markdown.Parser().Parse(text.NewReader(source))
	for node := range nodesOf(p.document) {
		if h, ok := node.(*ast.Heading); ok {
			attribute, _ := h.AttributeString("id")
			id, _ := attribute.([]byte)
			if p.Headings = append(p.Headings, heading{h.Level, string(id), p.textOf(h)}); h.Level == 1 {
				p.Title = p.textOf(h)
			}
		}
		if node.Kind() == extensionast.KindTable { // it may scroll, so a keyboard must be able to reach it
			node.SetAttributeString("tabindex", "0")
		}
	}
	return p
}

func (m *manual) page(name string) *page {
	if at := slices.IndexFunc(m.pages, func(p *page) bool { return p.name == name }); at >= 0 {
		return m.pages[at]
	}
	return nil
}

// sidebar lists, under each of the index's sections, the pages to which it is the first to link.
func (m *manual) sidebar() (sections []section) {
	index := m.page(indexName)
	if index == nil {
		return nil
	}
	listed := map[*page]bool{nil: true}
	for node := range nodesOf(index.document) {
		switch node := node.(type) {
		case *ast.Heading:
			if node.Level == 2 {
				sections = append(sections, section{Title: index.textOf(node)})
			}
		case *ast.Link:
			if p := m.page(string(node.Destination)); !listed[p] && len(sections) > 0 {
				last := &sections[len(sections)-1]
				listed[p], last.Pages = true, append(last.Pages, p)
			}
		}
	}
	return sections
}

func (p *page) textOf(parent ast.Node) string {
	var all strings.Builder
	for node := range nodesOf(parent) {
		if piece, ok := node.(*ast.Text); ok {
			all.Write(piece.Value(p.source))
		}
	}
	return all.String()
}

// nodesOf yields a node and all below it, in the order of the text.
func nodesOf(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && !yield(node) {
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}
