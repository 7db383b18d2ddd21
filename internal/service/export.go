package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"loupe/internal/convert/goexport"
	"loupe/internal/diag"
	"loupe/internal/host"
	"loupe/internal/source/golang"
	"loupe/internal/source/golang/gosource"
)

// GoProgram is a project as a program on core/.
type GoProgram struct{ goexport.Program }

func (s *Service) exportGo(ctx context.Context, r request) (any, error) {
	b := s.read(r, describing)
	if b.code.Language == nil {
		return nil, b.diagnostics.Err()
	}
	if b.code.Name != golang.Language.Name && strings.TrimSpace(b.project.Source.Code) != "" {
		return nil, errors.New("Only a project whose source is Go can be exported as a Go program.")
	}
	if sdk, ok := gosource.SDKOf(b.project.Source.Code); ok {
		return nil, fmt.Errorf("This source is written for %s, so it is a Go program already: save it as main.go, and run go mod init, go mod tidy and go run. "+
			"To export a program on Loupe's library, write its tools as plain functions.", sdk.Title)
	}
	b.code.Language = golang.Language
	call := b.code.Declare(ctx)
	b.build(call)
	if err := b.diagnostics.Err(); err != nil {
		return nil, err
	}
	files, err := host.From(ctx).ListFiles(ctx)
	if err != nil {
		return nil, err
	}
	program, err := goexport.Export(b.project, call.Declaration, goexport.Session{APIKey: r.Options.APIKey, Headers: r.Options.Headers, HasFiles: len(files) > 0})
	if err != nil {
		return nil, err
	}
	keys := r.keys()
	for number, line := range strings.Split(b.project.Source.Code, "\n") {
		if keys.AnyIn(line) {
			return nil, fmt.Errorf("There seems to be a key in line %d of the source. Take it out before you export.", number+1)
		}
	}
	for _, file := range program.Files {
		if keys.AnyIn(file.Text) {
			return nil, errors.New("There seems to be a key in the base URL or another setting. Take it out before you export.")
		}
	}
	for _, diagnostic := range b.diagnostics {
		if diagnostic.Severity == diag.Warning {
			program.Notes = append(program.Notes, diagnostic.Message)
		}
	}
	return &GoProgram{program}, nil
}
