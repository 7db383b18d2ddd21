package web

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// A gap is the white space between two words. Of several that meet, the widest is kept.
type gap int

const (
	noGap gap = iota
	wordGap
	cellGap
	lineGap
	paragraphGap
)

var gapText = [...]string{"", " ", "\t", "\n", "\n\n"}

var gapAround = func() map[string]gap {
	gaps := map[string]gap{}
	for width, elements := range map[gap]string{
		wordGap:      "button select textarea",
		cellGap:      "td th",
		lineGap:      "address br caption dd div dt figcaption legend li option summary tr",
		paragraphGap: "article aside blockquote details dl fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr main nav ol p pre section table title ul",
	} {
		for element := range strings.FieldsSeq(elements) {
			gaps[element] = width
		}
	}
	return gaps
}()

var neverShown = []string{"script", "style", "template", "iframe", "svg", "noembed", "noframes"}

// Text returns what a reader sees of a node: no scripts, styles or hidden
// elements, a blank line between paragraphs, and tabs between table cells.
// A whole page starts with its title.
func Text(node *html.Node) string {
	var w textWriter
	w.writeNode(node, false)
	return strings.TrimSpace(w.text.String())
}

// FragmentText is [Text] for a piece of HTML, such as a snippet in a JSON reply.
func FragmentText(fragment string) string {
	node, err := ParseHTML(fragment)
	if err != nil {
		return fragment
	}
	return Text(node)
}

type textWriter struct {
	text    strings.Builder
	pending gap
}

func (w *textWriter) writeNode(node *html.Node, preformatted bool) {
	if node.Type == html.TextNode {
		w.writeText(node.Data, preformatted)
		return
	}
	w.pending = max(w.pending, gapAround[node.Data])
	for child := range node.ChildNodes() {
		if child.Type == html.TextNode || child.Type == html.ElementNode && !isHidden(child) {
			w.writeNode(child, preformatted || node.Data == "pre")
		}
	}
	w.pending = max(w.pending, gapAround[node.Data])
}

func (w *textWriter) writeText(text string, preformatted bool) {
	for _, character := range text {
		if unicode.IsSpace(character) && !preformatted {
			w.pending = max(w.pending, wordGap)
			continue
		}
		w.text.WriteString(gapText[w.pending])
		w.text.WriteRune(character)
		w.pending = noGap
	}
}

func isHidden(element *html.Node) bool {
	return slices.Contains(neverShown, element.Data) ||
		slices.ContainsFunc(element.Attr, func(a html.Attribute) bool { return a.Key == "hidden" })
}
