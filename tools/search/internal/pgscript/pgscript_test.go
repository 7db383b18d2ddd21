package pgscript

import (
	"fmt"
	"strings"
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

func TestManyRowsAreSeveralStatements(t *testing.T) {
	for count, want := range map[int]int{0: 0, rowsPerInsert: 1, rowsPerInsert + 1: 2} {
		script, _ := FromSQL([]byte("COPY t FROM stdin;\n" + strings.Repeat("x\n", count) + `\.`))
		if strings.Count(script, "INSERT") != want || strings.Count(script, "(E'x')") != count {
			t.Errorf("%d rows give %s", count, script)
		}
	}
}

func TestLinesInsideQuotesAreKept(t *testing.T) {
	for _, kept := range []string{"SELECT 'it''s\nGRANT me this;\n';\n", "SELECT $a$ '\nREVOKE it;\n$a$; -- don't\n", "/* don't */ SELECT \"a'b\";\n"} {
		script, _ := FromSQL([]byte(kept + "GRANT ALL ON t TO ann;"))
		webtest.Equal(t, script, kept)
	}
}
