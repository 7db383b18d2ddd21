// Package pgscript turns a script into the statements that fill a Postgres database.
package pgscript

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"loupe/internal/userfiles"
)

// rowsPerInsert bounds the memory that Postgres needs to parse one statement.
const rowsPerInsert = 500

// Literal quotes text so that it means the same under any server setting.
func Literal(text string) string { return escaped(strings.ReplaceAll(text, `\`, `\\`)) }

// escaped quotes text whose backslashes are escapes.
func escaped(text string) string { return "E'" + strings.ReplaceAll(text, "'", "''") + "'" }

var (
	copyStatement = regexp.MustCompile(`(?i)^COPY (.+) FROM stdin;\s*$`)
	// What a dump says of its own server: psql's commands, databases, owners, rights
	// and a setting that older servers lack.
	aboutTheServer = regexp.MustCompile(`^(\\(un)?restrict .*|\\c(onnect)? .*|((CREATE|DROP|ALTER) DATABASE|ALTER .* OWNER TO|GRANT|REVOKE|ALTER DEFAULT PRIVILEGES|SET transaction_timeout) .*;)\s*$`)
)

// FromSQL makes a script, or the plain output of pg_dump, fit to run without psql.
func FromSQL(data []byte) (string, error) {
	if strings.HasPrefix(string(data[:min(len(data), 5)]), "PGDMP") {
		return "", errors.New("it is an archive of pg_dump, not SQL; dump it with --format=plain")
	}
	text, err := userfiles.Text(data)
	if err != nil {
		return "", err
	}
	var script strings.Builder
	var rows []string
	// While COPY's rows are read, target is its table with any columns.
	var target, closer string
	insert := func() {
		if rows != nil {
			fmt.Fprintf(&script, "INSERT INTO %s OVERRIDING SYSTEM VALUE VALUES\n(%s);\n", target, strings.Join(rows, "),\n("))
		}
		rows = nil
	}
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case target != "" && line == `\.`:
			insert()
			target = ""
		case target != "":
			if rows = append(rows, strings.Join(copiedValues(line), ", ")); len(rows) == rowsPerInsert {
				insert()
			}
		case closer == "" && copyStatement.MatchString(line):
			target = copyStatement.FindStringSubmatch(line)[1]
		case closer != "" || !aboutTheServer.MatchString(line):
			script.WriteString(line + "\n")
			closer = closerAfter(line, closer)
		}
	}
	if target != "" {
		return "", fmt.Errorf(`it is cut short: the rows of %s do not end with \.`, target)
	}
	return script.String(), nil
}

var opener = regexp.MustCompile(`--|/\*|['"]|\$\w*\$`)

// closerAfter returns what ends the quote or comment that is open after a line,
// given the same for before it. Lines inside one are text, whatever they look like.
func closerAfter(line, closer string) string {
	for ; ; closer = "" {
		if closer == "" {
			at := opener.FindStringIndex(line)
			if at == nil || line[at[0]] == '-' {
				return ""
			}
			closer, line = strings.Replace(line[at[0]:at[1]], "/*", "*/", 1), line[at[1]:]
		}
		var closed bool
		if _, line, closed = strings.Cut(line, closer); !closed {
			return closer
		}
	}
}

// copyEscapes leaves only escapes that mean the same in a string as in COPY's rows.
var copyEscapes = strings.NewReplacer(`\\`, `\\`, `\v`, "\v", `\'`, `'`, `\u`, `u`, `\U`, `U`)

func copiedValues(row string) []string {
	values := strings.Split(row, "\t")
	for i, value := range values {
		if values[i] = "NULL"; value != `\N` {
			values[i] = escaped(copyEscapes.Replace(value))
		}
	}
	return values
}
