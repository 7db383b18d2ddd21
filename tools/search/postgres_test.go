//go:build !js

package search_test

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"testing"

	_ "github.com/lib/pq"

	"loupe/tools/internal/web/webtest"
	"loupe/tools/search"
)

// newDatabase makes empty databases on the server that LOUPE_TEST_POSTGRES names.
func newDatabase(t *testing.T) func(context.Context) (search.Database, error) {
	server := os.Getenv("LOUPE_TEST_POSTGRES")
	if server == "" {
		t.Skip(`set LOUPE_TEST_POSTGRES to a server for tests, as in "host=127.0.0.1 user=postgres sslmode=disable"`)
	}
	admin, err := sql.Open("postgres", server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { admin.Close() })
	made := 0
	return func(ctx context.Context) (search.Database, error) {
		made++
		name := fmt.Sprintf("loupe_test_%d_%d", os.Getpid(), made)
		if _, err := admin.ExecContext(ctx, "CREATE DATABASE "+name); err != nil {
			return nil, err
		}
		t.Cleanup(func() {
			if _, err := admin.Exec("DROP DATABASE " + name + " WITH (FORCE)"); err != nil {
				t.Error(err)
			}
		})
		handle, err := sql.Open("postgres", server+" dbname="+name)
		return search.SQL(handle), err
	}
}

const dump = `\restrict abc
SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public."Birds" (id integer GENERATED ALWAYS AS IDENTITY, r text, seen date);
ALTER TABLE public."Birds" OWNER TO ann;
COPY public."Birds" (id, r, seen) FROM stdin;
1	crane	2024-05-01
2	Ann's heron\nin C:\\users	\N
\.
`

func TestPostgresFilledFromAFile(t *testing.T) {
	options := withFiles(map[string]string{
		"dump.sql": dump, "bad.sql": "CREATE TABEL x",
	})
	options.NewDatabase = newDatabase(t)
	for _, c := range []struct{ file, table, want string }{
		{"dump.sql", "birds", `"place":"row 2","text":"id: 2\nr: Ann's heron\nin C:\\users"`},
		{"dump.sql", "birds; --", `the database's tables are public."Birds"`},
		{"bad.sql", "x", "Postgres refused bad.sql"},
	} {
		options.DBURI, options.TableName = c.file, c.table
		webtest.Contains(t, ask(t, "PGSearchTool", options, `{"search_query":"heron"}`), c.want)
	}
}

func TestPostgresIsReadAsItIsNow(t *testing.T) {
	database, err := newDatabase(t)(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	options := search.Options{Database: database, TableName: "public.birds", Cache: &search.Cache{}}
	for _, step := range [][2]string{
		{"CREATE TABLE birds (name text)", "has no rows"},
		{"INSERT INTO birds VALUES ('crane')", "No passage matches"},
		{"INSERT INTO birds VALUES ('heron')", "name: heron"},
		{`ALTER TABLE birds RENAME TO seen;
			CREATE FUNCTION release() RETURNS text LANGUAGE sql AS 'DELETE FROM seen RETURNING name';
			CREATE VIEW birds AS SELECT release()`, "read-only transaction"},
	} {
		if err := database.Exec(t.Context(), step[0]); err != nil {
			t.Fatal(err)
		}
		webtest.Contains(t, ask(t, "PGSearchTool", options, `{"search_query":"heron"}`), step[1])
	}
}
