package pgscript

import (
	"fmt"
	"testing"

	"loupe/tools/internal/web/webtest"
)

func TestFromSQL(t *testing.T) {
	const rows = "\\connect shop\r\nALTER TABLE t OWNER TO ann;\r\nCOPY t (a, b) FROM stdin;\r\nx\\ty\t\\N\r\n"
	script, _ := FromSQL([]byte(rows + "\\.\r\nSELECT 1;"))
	webtest.Equal(t, script, "INSERT INTO t (a, b) OVERRIDING SYSTEM VALUE VALUES\n(E'x\\ty', NULL);\nSELECT 1;\n")
	_, err := FromSQL([]byte(rows))
	webtest.Contains(t, fmt.Sprint(err), "cut short")
}
