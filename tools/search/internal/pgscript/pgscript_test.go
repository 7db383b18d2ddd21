package pgscript

import (
	"fmt"
	"testing"

	"loupe/tools/internal/web/webtest"
)

func TestFromCSV(t *testing.T) {
	script, _ := FromCSV([]byte("id;note\n1;it's\\\n2"), `a"b`)
	webtest.Equal(t, script, `CREATE TABLE "a""b" ("id" text, "note" text);
INSERT INTO "a""b" OVERRIDING SYSTEM VALUE VALUES
(E'1', E'it''s\\'),
(E'2', NULL);
`)
}

func TestFromSQL(t *testing.T) {
	const rows = "\\connect shop\r\nALTER TABLE t OWNER TO ann;\r\nCOPY t (a, b) FROM stdin;\r\nx\\ty\t\\N\r\n"
	script, _ := FromSQL([]byte(rows + "\\.\r\nSELECT 1;"))
	webtest.Equal(t, script, "INSERT INTO t (a, b) OVERRIDING SYSTEM VALUE VALUES\n(E'x\\ty', NULL);\nSELECT 1;\n")
	_, err := FromSQL([]byte(rows))
	webtest.Contains(t, fmt.Sprint(err), "cut short")
}
