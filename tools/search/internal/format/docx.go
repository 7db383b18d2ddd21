package format

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"loupe/internal/retrieval"
)

var wordPart = regexp.MustCompile(`^word/(document|footnotes|endnotes|comments|header|footer)\d*\.xml$`)

// compoundFile starts the files of Word 2003, and any that has a password.
const compoundFile = "\xd0\xcf\x11\xe0"

func readDOCX(data []byte) ([]retrieval.Passage, error) {
	if bytes.HasPrefix(data, []byte(compoundFile)) {
		return nil, errors.New("it is protected by a password, or is in the old .doc format; save it as a plain .docx")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is not a .docx file, or is damaged or cut short: it cannot be opened as a ZIP archive")
	}
	var passages []retrieval.Passage
	var hasBody bool
	room := uint64(maxTextBytes)
	for _, file := range archive.File {
		match := wordPart.FindStringSubmatch(file.Name)
		if match == nil {
			continue
		}
		if file.UncompressedSize64 > room { // archive/zip reads no more than a file declares
			return nil, fmt.Errorf("it inflates to more than the limit of %d MB", maxTextBytes>>20)
		}
		room -= file.UncompressedSize64
		part := retrieval.Passage{Place: match[1]}
		if part.Place == "document" {
			part.Place, hasBody = "", true
		}
		if part.Text, err = wordText(file); err != nil {
			return nil, fmt.Errorf("it is damaged in %s: %w", file.Name, err)
		}
		if strings.TrimSpace(part.Text) != "" {
			passages = append(passages, part)
		}
	}
	switch {
	case !hasBody:
		return nil, errors.New("it is a ZIP archive, but not a Word document")
	case passages == nil:
		return nil, errors.New("it has no text; words in pictures need text recognition (OCR) first")
	}
	return passages, nil
}

// wordText returns a part as it reads with its tracked changes accepted. A row
// of a table is one line.
func wordText(file *zip.File) (string, error) {
	part, err := file.Open()
	if err != nil {
		return "", err
	}
	defer part.Close()
	decoder := newXMLDecoder(part, false)
	var text strings.Builder
	var depth, cells, skippedAt int
	var inText bool
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String(), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			if inText {
				text.Write(token)
			}
		case xml.StartElement:
			if depth++; depth > 10*maxDepth { // Word spends several elements on each level
				return "", errors.New("it is nested too deep")
			}
			switch name := token.Name.Local; {
			case skippedAt > 0:
			case name == "Fallback" || name == "moveFrom" || name == "del" || name == "pPr": // a copy, what is gone, and tab stops
				skippedAt = depth
			case name == "tc":
				cells++
			default:
				inText = name == "t"
				text.WriteString(wordCharacters[name])
			}
		case xml.EndElement:
			switch name := token.Name.Local; {
			case skippedAt == depth:
				skippedAt = 0
			case skippedAt > 0:
			case name == "tc":
				cells--
				text.WriteString("| ")
			case name == "p" && cells > 0:
				text.WriteString(" ")
			case name == "p":
				text.WriteString("\n\n")
			case name == "tr" || name == "tbl":
				text.WriteString("\n")
			}
			depth, inText = depth-1, false
		}
	}
}

var wordCharacters = map[string]string{"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
