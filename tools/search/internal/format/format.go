// Package format turns files into passages. Its errors speak of the file as "it".
package format

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
	"loupe/tools/internal/web"
)

// Format is a kind of file.
type Format int

// The formats. ByExtension stands for whichever [Of] gives.
const (
	ByExtension Format = iota
	Text
	Markdown
	HTML
	CSV
	JSON
	XML
	DOCX
	PDF
)

var byExtension = map[string]Format{
	".md": Markdown, ".mdx": Markdown, ".markdown": Markdown, ".html": HTML, ".htm": HTML, ".csv": CSV, ".tsv": CSV,
	".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".xml": XML, ".docx": DOCX, ".pdf": PDF,
}

// Of returns the format that a file's name suggests, and otherwise Text.
func Of(name string) Format { return max(byExtension[strings.ToLower(path.Ext(name))], Text) }

// OfMediaType returns the format that a server names, and otherwise ByExtension.
func OfMediaType(mediaType string) Format {
	if strings.HasSuffix(mediaType, "wordprocessingml.document") {
		return DOCX
	}
	return byExtension["."+mediaType[strings.LastIndexAny(mediaType, "/+")+1:]]
}

// PDFPages returns the text of each page of a PDF.
type PDFPages func(ctx context.Context, data []byte) ([]string, error)

// Read returns a file's passages, without their source.
func Read(ctx context.Context, f Format, data []byte, pdf PDFPages) ([]retrieval.Passage, error) {
	if len(data) == 0 {
		return nil, errors.New("it is empty")
	}
	switch f {
	case Markdown:
		return readMarkdown(data)
	case HTML:
		return readHTML(data)
	case CSV:
		return readCSV(data)
	case JSON:
		return readJSON(data)
	case XML:
		return readXML(data)
	case DOCX:
		return readDOCX(data)
	case PDF:
		return readPDF(ctx, data, pdf)
	}
	text, err := userfiles.Text(data)
	return []retrieval.Passage{{Line: 1, Text: text}}, err
}

func readHTML(data []byte) ([]retrieval.Passage, error) {
	root, err := web.Reply{Body: data}.HTML()
	if err != nil {
		return nil, err
	}
	return []retrieval.Passage{{Text: web.Text(root)}}, nil
}

func readPDF(ctx context.Context, data []byte, pdf PDFPages) ([]retrieval.Passage, error) {
	if !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		return nil, errors.New("it is not a PDF")
	}
	pages, err := pdf(ctx, data)
	if err != nil {
		return nil, err
	}
	// Typesetters join "fi" into one character, and PDFium marks a word that a line's end broke.
	tidy := strings.NewReplacer("\r\n", "\n", "\x02", "", "\ufffe", "", "\u00ad", "")
	var passages []retrieval.Passage
	for i, text := range pages {
		if strings.TrimSpace(text) != "" {
			passages = append(passages, retrieval.Passage{Place: fmt.Sprintf("page %d", i+1), Text: withoutLigatures(tidy.Replace(text))})
		}
	}
	if passages == nil {
		return nil, errors.New("it has no text: it is probably a scan, which needs text recognition (OCR) first")
	}
	return passages, nil
}

// withoutLigatures also mends the radicals that some fonts give in place of
// Chinese characters. Normalizing everything would turn 10² into 102.
func withoutLigatures(text string) string {
	var plain strings.Builder
	for _, r := range text {
		if r >= 'ﬀ' && r <= 'ﬆ' || r >= '⼀' && r <= '⿕' {
			plain.WriteString(norm.NFKC.String(string(r)))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}
