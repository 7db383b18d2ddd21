package gosource

import (
	"go/ast"
	"slices"
	"strings"

	"loupe/internal/runner/protocol"
)

func (r *reader) rangeOf(node ast.Node) protocol.Range {
	from, to := r.files.Position(node.Pos()), r.files.Position(node.End())
	return protocol.Range{Line: from.Line, Column: from.Column, EndLine: to.Line, EndColumn: to.Column}
}

// docRange passes over the //line comment of [Parse], which joins a doc comment on the first line.
func (r *reader) docRange(doc *ast.CommentGroup) protocol.Range {
	if doc == nil {
		return protocol.Range{}
	}
	first := slices.IndexFunc(doc.List, func(comment *ast.Comment) bool { return !strings.HasPrefix(comment.Text, "//line ") })
	if first < 0 {
		return protocol.Range{}
	}
	return r.rangeOf(&ast.CommentGroup{List: doc.List[first:]})
}

// addSite records where one name of a parameter or field is written, with the
// comments that describe it. Those may be nil.
func (r *reader) addSite(field *ast.Field, name *ast.Ident, comments ...*ast.CommentGroup) {
	ranges := []protocol.Range{r.rangeOf(field)}
	if len(field.Names) > 1 {
		ranges = []protocol.Range{r.rangeOf(name), r.rangeOf(field.Type)}
	}
	for _, comment := range comments {
		if comment != nil {
			ranges = append(ranges, r.rangeOf(comment))
		}
	}
	r.Sites = append(r.Sites, protocol.Site{Line: ranges[0].Line, Name: name.Name, Ranges: ranges})
}
