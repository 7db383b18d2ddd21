//go:build !js

package search

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// defaultPDFReader is Chromium's PDFium, run as WebAssembly. So it needs no C
// compiler, sees no files, and a document cannot inflate past its memory.
type defaultPDFReader struct{}

// pdfMemoryPages is 512 MB.
const pdfMemoryPages = 8192

var pdfiumPool = sync.OnceValues(func() (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		MaxTotal: 2, MaxIdle: 1,
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithMemoryLimitPages(pdfMemoryPages).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
})

func (defaultPDFReader) Pages(ctx context.Context, data []byte) ([]string, error) {
	pool, err := pdfiumPool()
	if err != nil {
		return nil, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer instance.Close()
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) {
		return nil, errors.New("it is protected by a password")
	} else if err != nil {
		return nil, fmt.Errorf("it is a damaged PDF: %w", err)
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, fmt.Errorf("it is a damaged PDF: %w", err)
	}
	var pages []string
	for index := 0; index < count.PageCount && ctx.Err() == nil; index++ {
		page, err := instance.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}}})
		if err != nil {
			return nil, fmt.Errorf("its page %d is damaged, or needs more than 512 MB", index+1)
		}
		pages = append(pages, page.Text)
	}
	return pages, ctx.Err()
}
