package toolkits

import (
	"context"
	"crypto/rand"

	"loupe/tools/search"
)

// pdfJS is the PDF reader of web/src/sandbox/pdf.ts.
type pdfJS struct{}

func (pdfJS) Pages(ctx context.Context, data []byte) ([]string, error) {
	return askLibrary[[]string](ctx, "pdf", map[string][]byte{"data": data})
}

// pglite is one database of web/src/sandbox/postgres.ts, which starts it when it first sees the id.
type pglite struct {
	id string
	// ctx is that of the call that opened it, for Close.
	ctx context.Context
}

func newPGlite(ctx context.Context) (search.Database, error) { return pglite{rand.Text(), ctx}, nil }

func (db pglite) ask(ctx context.Context, action, sql string) ([]string, error) {
	return askLibrary[[]string](ctx, "postgres", map[string]string{"database": db.id, "action": action, "sql": sql})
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
