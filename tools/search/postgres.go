package search

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/retrieval"
	"loupe/internal/userfiles"
	"loupe/tools/search/internal/format"
	"loupe/tools/search/internal/pgscript"
)

const maxRows = 100_000

func isDatabaseFile(name string) bool {
	return !isURL(name) && slices.Contains([]string{".sql", ".csv", ".tsv"}, strings.ToLower(path.Ext(name)))
}

func (s *searcher) postgres(ctx context.Context, r request) (corpus, error) {
	switch {
	case s.DBURI == "" && s.Database == nil:
		return corpus{}, errors.New("db_uri is not set: it is the path of a .sql or .csv file")
	case format.Of(s.DBURI) == format.CSV: // a table of text, to which a database would add nothing
		r.source = s.DBURI
		return document(format.CSV)(s, ctx, r)
	case s.TableName == "":
		return corpus{}, errors.New("table_name is not set: it is the table to search")
	case s.DBURI == "": // a live table is read anew each time
		return s.Cache.corpus([]any{"table", s.TableName}, 0, func() (content, error) { return readTable(ctx, s.Database, s.TableName) })
	case s.NewDatabase == nil:
		return corpus{}, errors.New("db_uri names a file, but there is no database to fill from it: set Options.NewDatabase")
	}
	name, info, err := s.stat(s.DBURI)
	if err != nil {
		return corpus{}, err
	}
	return s.Cache.corpus([]any{"filled", name, info.Size(), info.ModTime().UnixNano(), s.TableName}, untilChanged, func() (content, error) {
		script, err := s.script(name)
		if err != nil {
			return content{}, fmt.Errorf("%s cannot be loaded: %w", name, err)
		}
		database, err := s.NewDatabase(ctx)
		if err != nil {
			return content{}, fmt.Errorf("Postgres did not start: %w", err)
		}
		defer database.Close()
		if err := database.Exec(ctx, script); err != nil {
			return content{}, fmt.Errorf("Postgres refused %s: %w", name, err)
		}
		return readTable(ctx, database, s.TableName)
	})
}

func (s *searcher) script(name string) (string, error) {
	data, err := userfiles.Read(s.Files, name)
	if err != nil {
		return "", userfiles.Cause(err)
	}
	return pgscript.FromSQL(data)
}

func readTable(ctx context.Context, database Database, given string) (all content, _ error) {
	table, err := findTable(ctx, database, given)
	if err != nil {
		return all, err
	}
	// "r.*" is the whole row even if a column is called r.
	rows, err := database.Query(ctx, fmt.Sprintf("SELECT row_to_json(r.*)::text FROM %s AS r LIMIT %d", table, maxRows+1))
	if err != nil {
		return all, fmt.Errorf("the table %s cannot be read: %w", table, err)
	}
	if len(rows) == 0 {
		return all, fmt.Errorf("the table %s has no rows", table)
	}
	if len(rows) > maxRows {
		rows = rows[:maxRows]
		all.note("The table has more rows than the %d that were searched.", maxRows)
	}
	for i, row := range rows {
		var text strings.Builder
		for column, value := range gjson.Parse(row).ForEach {
			switch value.Type {
			case gjson.Null:
			case gjson.String:
				fmt.Fprintf(&text, "%s: %s\n", column.Str, value.Str)
			default:
				fmt.Fprintf(&text, "%s: %s\n", column.Str, value.Raw)
			}
		}
		all.passages = append(all.passages, retrieval.Passage{Source: table, Place: fmt.Sprintf("row %d", i+1), Text: text.String()})
	}
	return all, nil
}

// findTable returns a table's name as Postgres itself quotes it, so the given
// one never becomes part of a statement.
func findTable(ctx context.Context, database Database, given string) (string, error) {
	const tables = `SELECT format('%I.%I', table_schema, table_name) FROM information_schema.tables
		WHERE table_schema NOT IN ('pg_catalog', 'information_schema')`
	name := pgscript.Literal(given)
	found, err := database.Query(ctx, tables+` AND lower(`+name+`) IN (lower(table_name), lower(table_schema || '.' || table_name))
		ORDER BY table_name <> `+name+`, table_schema <> 'public', table_schema LIMIT 1`)
	if err == nil && len(found) > 0 {
		return found[0], nil
	}
	if err == nil {
		found, err = database.Query(ctx, tables+" ORDER BY 1 LIMIT 20")
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("the database's tables cannot be listed: %w", err)
	case len(found) == 0:
		return "", fmt.Errorf("table_name is %q, but the database has no tables", given)
	}
	return "", fmt.Errorf("table_name is %q, but the database's tables are %s", given, strings.Join(found, ", "))
}
