//go:build !js

package search

import (
	"context"
	"database/sql"
)

// SQL makes a [Database] of a handle from any Postgres driver.
func SQL(handle *sql.DB) Database { return sqlDatabase{handle} }

type sqlDatabase struct{ handle *sql.DB }

func (d sqlDatabase) Close() error { return d.handle.Close() }

func (d sqlDatabase) Exec(ctx context.Context, script string) error {
	_, err := d.handle.ExecContext(ctx, script)
	return err
}

func (d sqlDatabase) Query(ctx context.Context, statement string) ([]string, error) {
	// Even a SELECT can write, through a function that a view calls.
	reading, err := d.handle.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer reading.Rollback() //nolint:errcheck // there is nothing to undo
	rows, err := reading.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
