// Package search has the toolkits that find the passages of a source that best
// match a query. They are one ranked search, that of package knowledge, over
// different loaders.
package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"loupe/core/knowledge"
	"loupe/core/tool"
	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
	"loupe/tools/files"
	"loupe/tools/search/internal/format"
)

// New returns the toolkit with one of the [Names].
func New(name string, options Options) (tool.Toolkit, error) {
	k, ok := kindNamed(name)
	if !ok {
		return tool.Toolkit{}, fmt.Errorf("there is no search toolkit %q; there are %s", name, strings.Join(Names(), ", "))
	}
	if err := options.check(name); err != nil {
		return tool.Toolkit{}, err
	}
	s := &searcher{Options: options, kind: k}
	s.fixed, _ = options.changed()[k.source].(string)
	s.Limit = cmp.Or(s.Limit, DefaultOptions().Limit)
	s.MaxPages = cmp.Or(s.MaxPages, DefaultOptions().MaxPages)
	s.Cache = cmp.Or(s.Cache, &Cache{})
	if s.Files == nil {
		s.Files = files.Dir(".")
	}
	s.Files = userfiles.Guard{Files: s.Files, AllowHidden: s.AllowHidden, Unlisted: []string{".git", ".loupe-*", "node_modules", "__pycache__"}}
	offered, err := s.tool()
	if err != nil {
		return tool.Toolkit{}, err
	}
	offered.Revision += fmt.Sprint(options.changed()) // so that no other source's result is taken from the cache
	if strings.Contains(k.sourceDoc, "path") {
		offered.Reads = userfiles.Versions(s.Files)
	}
	return tool.Toolkit{Name: name, Tools: []tool.Tool{offered}}, nil
}

// Reader lets a [knowledge.Base] read every format that the toolkits do, chosen
// by the file's extension. A nil pdf is as in [Options].
func Reader(pdf PDFReader) knowledge.Reader { return reader(format.ByExtension, pdf) }

func reader(f format.Format, pdf PDFReader) knowledge.Reader {
	if pdf == nil {
		pdf = defaultPDFReader{}
	}
	return func(ctx context.Context, name string, data []byte) ([]retrieval.Passage, error) {
		return format.Read(ctx, cmp.Or(f, format.Of(name)), data, pdf.Pages)
	}
}

// searcher is one toolkit.
type searcher struct {
	Options
	kind kind
	// fixed is the source that the options give, if they do.
	fixed string
}

// request is one search, with the options filled in where the model had no say.
type request struct {
	query, source string
	contentTypes  []string
	limit         int
	threshold     float64
}

// corpus is what a loader found to search, and what it wants the model to know.
type corpus struct {
	base  retrieval.Corpus
	notes []string
}

type result struct {
	RankedBy string `json:"ranked_by"`
	retrieval.Findings
}

func (s *searcher) request(query, source string) request {
	return request{query, strings.TrimSpace(source), s.ContentTypes, s.Limit, s.SimilarityThreshold}
}

func (s *searcher) search(ctx context.Context, r request) (result, error) {
	if strings.TrimSpace(r.query) == "" {
		return result{}, fmt.Errorf("%s is empty", s.kind.queryName())
	}
	if r.source == "" && s.kind.source != "" {
		return result{}, fmt.Errorf("%s is not given: it is %s", s.kind.source, s.kind.sourceDoc)
	}
	loaded, err := s.kind.load(s, ctx, r)
	if err != nil {
		return result{}, err
	}
	base := loaded.base
	base.Embedder, base.Limit, base.Progress = s.Embedder, r.limit, s.Progress
	found, err := base.Find(ctx, r.query)
	if err != nil {
		return result{}, err
	}

	found.Notes = append(found.Notes, loaded.notes...)
	out := result{RankedBy: "words", Findings: found}
	if s.Embedder != nil {
		out.RankedBy = "meaning"
	}
	if len(found.Passages) == 0 {
		return out, nil
	}
	s.rescale(found.Passages)
	best := found.Passages[0].Score
	out.Passages = slices.DeleteFunc(found.Passages, func(p retrieval.Passage) bool { return p.Score < r.threshold })
	switch shown := len(out.Passages); {
	case shown == 0:
		out.Cut = fmt.Sprintf("The best passage scores %v, which is below similarity_threshold, %v.", best, r.threshold)
	case shown < len(found.Passages):
		out.Cut = fmt.Sprintf("Only the best %d of %d passages are shown. The others score below similarity_threshold, %v.", shown, found.Matches, r.threshold)
	}
	return out, nil
}

// rescale puts scores between 0 and 1, so that one threshold serves both
// rankings. BM25 has no upper end, so there the best passage sets it.
func (s *searcher) rescale(ranked []retrieval.Passage) {
	best := ranked[0].Score
	for i, passage := range ranked {
		score := (1 + passage.Score) / 2
		if s.Embedder == nil {
			score = passage.Score / best
		}
		ranked[i].Score = math.Round(score*1000) / 1000
	}
}
