package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// relink makes a page's links and images work in the site, and adds to files those that they need.
// The site has none of the project's code, so of a link into that only the text stays.
func (m *manual) relink(p *page, files map[string][]byte) error {
	var faults []error
	for _, node := range slices.Collect(nodesOf(p.document)) {
		var destination *[]byte
		switch node := node.(type) {
		case *ast.Link:
			destination = &node.Destination
		case *ast.Image:
			destination = &node.Destination
		default:
			continue
		}
		address, err := m.addressOf(string(*destination), p, files)
		if err != nil {
			faults = append(faults, fmt.Errorf("the link to %s leads nowhere: %w", *destination, err))
		} else if *destination = []byte(address); address == "" {
			unwrap(node)
		}
	}
	return errors.Join(faults...)
}

// addressOf returns "" for what is in the project but not in the site.
func (m *manual) addressOf(link string, from *page, files map[string][]byte) (string, error) {
	target, err := url.Parse(link)
	if err != nil || target.IsAbs() {
		return link, err
	}
	if p := m.page(cmp.Or(target.Path, from.name)); p != nil {
		if target.Fragment != "" && !slices.ContainsFunc(p.Headings, func(h heading) bool { return h.ID == target.Fragment }) {
			return "", errors.New("there is no such heading")
		}
		target.Path = p.Address
		return target.String(), nil
	}
	name := path.Join(m.folder, target.Path)
	info, err := fs.Stat(m.project, name)
	if err != nil || info.IsDir() || !strings.HasPrefix(name, m.folder+"/") {
		return "", err
	}
	files[target.Path], err = fs.ReadFile(m.project, name)
	return link, err
}

func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.RemoveChild(parent, node)
}
