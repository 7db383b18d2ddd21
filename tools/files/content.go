package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
)

// excerptMargin is how many characters an excerpt has on each side of a match.
const excerptMargin = 200

type searchArguments struct {
	Query     string  `json:"query" jsonschema_description:"The words or the phrase to find."`
	Directory *string `json:"directory" jsonschema_description:"A folder to keep the search to."`
	Limit     int     `json:"limit" jsonschema:"default=10,minimum=1" jsonschema_description:"The most files to return."`
}

type contentMatches struct {
	Query string `json:"query"`
	// MatchesFound also counts the files past the limit.
	MatchesFound int            `json:"matches_found"`
	Files        []contentMatch `json:"files"`
	// More says that the limit cut the list short.
	More    bool     `json:"more,omitempty"`
	Skipped []string `json:"skipped,omitempty"`
}

type contentMatch struct {
	File string `json:"file"`
	// Line counts from 0, as the chunk tools do.
	Line    int    `json:"line"`
	Snippet string `json:"snippet"`
	// Inexact says that the file has words of the query, but not the query as it was written.
	Inexact bool `json:"inexact,omitempty"`
}

func (k *toolkit) searchContent(ctx context.Context, in searchArguments) (found contentMatches, err error) {
	if strings.TrimSpace(in.Query) == "" {
		return found, errors.New("the query is empty")
	}
	texts, skipped, err := k.textsBelow(ctx, *cmp.Or(in.Directory, new(".")))
	if err != nil {
		return found, err
	}
	files, err := k.matchingFiles(ctx, texts, in.Query)
	return contentMatches{
		Query: in.Query, MatchesFound: len(files), Files: files[:min(len(files), in.Limit)],
		More: len(files) > in.Limit, Skipped: userfiles.Few(skipped),
	}, err
}

// textsBelow returns each text file as one passage, and says why it skipped any.
func (k *toolkit) textsBelow(ctx context.Context, folder string) (texts []retrieval.Passage, skipped []string, err error) {
	k.writing.RLock()
	defer k.writing.RUnlock()
	root, err := openFolder(k.visible, folder)
	if err != nil {
		return nil, nil, err
	}
	texts = []retrieval.Passage{}
	err = walk(ctx, k.visible, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			skipped = append(skipped, failure(name, "listed", err).Error())
		} else if entry.IsDir() {
			return nil
		} else if file, err := readText(k.visible, name, "utf-8"); err != nil {
			skipped = append(skipped, err.Error())
		} else {
			texts = append(texts, retrieval.Passage{Source: name, Text: userfiles.WithNewlines(file.text)})
		}
		return nil
	})
	return texts, skipped, err
}

// matchingFiles ranks files by their best passages. Those that hold the query
// as it was written, even inside a word, come before all others.
func (k *toolkit) matchingFiles(ctx context.Context, texts []retrieval.Passage, query string) ([]contentMatch, error) {
	ranked, err := retrieval.Corpus{Passages: texts, Limit: math.MaxInt}.Find(ctx, query)
	if err != nil {
		return nil, err
	}
	best := map[string]retrieval.Passage{}
	for _, passage := range slices.Backward(ranked.Passages) {
		best[passage.Source] = passage
	}
	slices.SortStableFunc(texts, func(a, b retrieval.Passage) int { return cmp.Compare(best[b.Source].Score, best[a.Source].Score) })

	exact, inexact, separator := []contentMatch{}, []contentMatch{}, userfiles.WithNewlines(k.LineSeparator)
	for _, file := range texts {
		if line, snippet, ok := excerpt(file.Text, query, separator); ok {
			exact = append(exact, contentMatch{file.Source, line, snippet, false})
		} else if passage, ok := best[file.Source]; ok {
			before, _, _ := strings.Cut(file.Text, passage.Text)
			inexact = append(inexact, contentMatch{file.Source, strings.Count(before, separator), strings.Clone(passage.Text), true})
		}
	}
	return append(exact, inexact...), nil
}

// excerpt returns the text around the first match.
func excerpt(text, query, lineSeparator string) (line int, snippet string, ok bool) {
	before, _, ok := strings.Cut(strings.ToLower(text), strings.ToLower(query))
	if !ok {
		return 0, "", false
	}
	// Lowering the case can change a character's size, but not the count of characters.
	position := utf8.RuneCountInString(before)
	start := offsetOf(text, position-excerptMargin)
	end := offsetOf(text, position+utf8.RuneCountInString(query)+excerptMargin)
	snippet = strings.Clone(text[start:end]) // or the result would keep the whole file alive
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(text) {
		snippet += "…"
	}
	return strings.Count(text[:offsetOf(text, position)], lineSeparator), snippet, true
}

// offsetOf is the byte at which a character starts, or the nearest end of the text.
func offsetOf(text string, character int) int {
	for offset := range text {
		if character--; character < 0 {
			return offset
		}
	}
	return len(text)
}
