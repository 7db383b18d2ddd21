package agentsyaml

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"

	"go.yaml.in/yaml/v4"

	"loupe/internal/diag"
	"loupe/internal/userfiles"
)

const maxBytes = 1 << 20

// parse returns the file's one document. With an error among the diagnostics, it returns nil.
func parse(data []byte, diagnostics *diag.List) *yaml.Node {
	if len(data) > maxBytes {
		diagnostics.Add(diag.Error, 0, "The file is larger than the limit of 1 MB.")
		return nil
	}
	text, err := userfiles.Text(data)
	if err != nil {
		diagnostics.Add(diag.Error, 0, "The file is not UTF-8 text. Save it as UTF-8.")
		return nil
	}
	// Copying from a chat or a web page brings a fence and spaces that do not break.
	text = regexp.MustCompile("(?m)^```\\w*$").ReplaceAllString(strings.ReplaceAll(text, "\u00a0", " "), "")
	switch documents, err := documentsIn(text); {
	case err != nil:
		diagnostics.Put(syntaxFault(text, err))
	case len(documents) > 1:
		diagnostics.Add(diag.Error, documents[1].Line, "A second document starts here, and the file may hold only one.")
	case len(documents) == 0:
		return &yaml.Node{Tag: "!!null", Line: 1, Column: 1}
	default:
		return documents[0].Content[0]
	}
	return nil
}

func documentsIn(text string) (documents []yaml.Node, _ error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

// syntaxFault finds the line of an error, as the first with which the text fails in that way.
// The parser names only the line at which the enclosing block began, or none.
func syntaxFault(text string, fault error) diag.Diagnostic {
	lines := strings.SplitAfter(text, "\n")
	at := sort.Search(len(lines)-1, func(last int) bool {
		_, err := documentsIn(strings.Join(lines[:last+1], ""))
		return err != nil && err.Error() == fault.Error()
	})
	cause := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(fault.Error(), "")
	message := fmt.Sprintf("This is not valid YAML: %s.", cause)
	if anchor, ok := strings.CutPrefix(cause, "unknown anchor '"); ok {
		message = fmt.Sprintf("There is no anchor named %s.", strings.TrimSuffix(anchor, "' referenced"))
	} else if strings.HasPrefix(strings.TrimLeft(lines[at], " "), "\t") {
		message = "Tabs are not allowed as indentation."
	}
	return diag.Diagnostic{Severity: diag.Error, Message: message, Line: at + 1}
}
