// Command manual renders the Markdown files of one folder as the site's manual.
//
//	go run ./web/manual docs dist/manual
//
// The sidebar follows the links of index.md. A link that leads nowhere is an error.
package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
)

//go:embed page.html
var pageHTML string

var pageTemplate = template.Must(template.New("page").Parse(pageHTML))

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: manual FROM TO")
	}
	from, to := os.Args[1], os.Args[2]
	files, err := render(os.DirFS(filepath.Dir(from)), filepath.Base(from))
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		name = filepath.Join(to, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}

// render returns the manual's files by name: a page for each Markdown file in the
// project's folder, and the other files in that folder to which the pages lead.
func render(project fs.FS, folder string) (map[string][]byte, error) {
	m, err := read(project, folder)
	if err != nil {
		return nil, err
	}
	sidebar := m.sidebar()
	files := map[string][]byte{}
	var faults []error
	for _, p := range m.pages {
		if err := m.relink(p, files); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path.Join(folder, p.name), err))
		}
		var body, whole bytes.Buffer
		faults = append(faults, markdown.Renderer().Render(&body, p.source, p.document))
		faults = append(faults, pageTemplate.Execute(&whole, map[string]any{
			"Page": p, "Sidebar": sidebar, "Body": template.HTML(body.String()), // goldmark has escaped it
		}))
		files[p.Address] = whole.Bytes()
	}
	return files, errors.Join(faults...)
}
