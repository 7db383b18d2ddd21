package toolkits

import (
	"context"
	"crypto/rand"
	"errors"
	"runtime"

	"loupe/internal/jsonutil"
	"loupe/internal/runner/protocol"
	"loupe/internal/source/toolkits/server"
	"loupe/tools/search"
)

// inPage says that the libraries of web/src/sandbox are there. Elsewhere package search reads PDFs itself.
const inPage = runtime.GOOS == "js"

func askLibrary(ctx context.Context, library string, request any) ([]string, error) {
	return server.Ask[[]string](ctx, "library", func(task int) any {
		return protocol.LibraryCall{Task: task, Library: library, Request: jsonutil.Must(request)}
	})
}

// pdfJS is the PDF reader of web/src/sandbox/pdf.ts.
type pdfJS struct{}

func (pdfJS) Pages(ctx context.Context, data []byte) ([]string, error) {
	return askLibrary(ctx, "pdf", map[string][]byte{"data": data})
}

// pglite is one database of web/src/sandbox/postgres.ts, which starts it when it first sees the id.
type pglite struct {
	id string
	// ctx is that of the call that opened it, for Close.
	ctx context.Context
}

func newPGlite(ctx context.Context) (search.Database, error) {
	if !inPage {
		return nil, errors.New("only the page can load a .sql file, so here db_uri must name a .csv file")
	}
	return pglite{rand.Text(), ctx}, nil
}

func (db pglite) ask(ctx context.Context, action, sql string) ([]string, error) {
	return askLibrary(ctx, "postgres", map[string]string{"database": db.id, "action": action, "sql": sql})
}

func (db pglite) Exec(ctx context.Context, script string) error {
	_, err := db.ask(ctx, "exec", script)
	return err
}

func (db pglite) Query(ctx context.Context, statement string) ([]string, error) {
	return db.ask(ctx, "query", statement)
}

func (db pglite) Close() error {
	_, err := db.ask(db.ctx, "close", "")
	return err
}
