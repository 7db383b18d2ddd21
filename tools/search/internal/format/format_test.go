package format

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"
)

// read returns a file's passages as "place{text}", or its error.
func read(t *testing.T, f Format, data string) string {
	passages, err := Read(t.Context(), f, []byte(data), func(_ context.Context, data []byte) ([]string, error) {
		return strings.Split(string(data), "\f")[1:], nil
	})
	if err != nil {
		return err.Error()
	}
	var all strings.Builder
	for _, passage := range passages {
		fmt.Fprintf(&all, "%s{%s}", passage.Place, strings.TrimSpace(passage.Text))
	}
	return all.String()
}

func expect(t *testing.T, f Format, cases map[string]string) {
	t.Helper()
	for data, want := range cases {
		if got := read(t, f, data); got != want {
			t.Errorf("%.200q\ngot  %.300q\nwant %q", data, got, want)
		}
	}
}

func TestCSV(t *testing.T) {
	const clean = "header{id, note}row 1{id: 1\nnote: a, b}row 2{id: 2\nnote: c}"
	expect(t, CSV, map[string]string{
		"id,note\n1,\"a, b\"\n2,c":                    clean,
		"\ufeffid;note\r\n1;a, b\r\n;\r\n\r\n2;c\r\n": clean,
		"id\tnote\t\r1\ta, b\t\r2\tc\t\r":             clean,
		"sep=|\nid | note\n1 | a, b\n2 | c":           clean,
		"Notes,\n\nid,note\n1, \"a, b\"\n2,c":         "above the table{Notes}" + clean,
		"a,a\n1,2\n3\n4,5,6\n7,5\" nail":              "header{a, a}row 1{a: 1\na (2): 2}row 2{a: 3}row 3{a: 4\na (2): 5\ncolumn 3: 6}row 4{a: 7\na (2): 5\" nail}",
		"a,b,c\n1,2,\n3,4,\n":                         "header{a, b, c}row 1{a: 1\nb: 2}row 2{a: 3\nb: 4}",
		"1,x\n2,y":                                    "row 1{column 1: 1\ncolumn 2: x}row 2{column 1: 2\ncolumn 2: y}",
		"name\nAnn\nLee, Bo\nCy":                      "header{name}row 1{name: Ann}row 2{name: Lee, Bo}row 3{name: Cy}",
		"a;b,c\n1;2,3":                                "both ',' and ';' could be its delimiter; name the right one in a first line such as sep=;",
		"a,b\n1,2\n3,\"open\n4,5":                     `a cell on line 3 starts with a quote but does not end with one; a quote inside a quoted cell is written as ""`,
		"a,b\n":                                       "row 1{column 1: a\ncolumn 2: b}",
		"Ann,5\nBob,6":                                "row 1{column 1: Ann\ncolumn 2: 5}row 2{column 1: Bob\ncolumn 2: 6}",
		"city,2024\nOslo,5":                           "header{city, 2024}row 1{city: Oslo\n2024: 5}",
		"a;b;c\nx;1,5;\ny;2,5;z\nz;3,5;":              "header{a, b, c}row 1{a: x\nb: 1,5}row 2{a: y\nb: 2,5\nc: z}row 3{a: z\nb: 3,5}",
		"\xff\xfea\x00\n\x00\xe9\x00":                 "header{a}row 1{a: é}",
		"a\ncaf\xe9":                                  "it is not UTF-8 text; save it as UTF-8",
	})
}

func TestVeryManyRowsSharePassages(t *testing.T) {
	passages, err := readCSV([]byte("n\n" + strings.Repeat("x\n", manyRecords+1000) + "last"))
	if err != nil || len(passages) > manyRecords+10 || !strings.HasSuffix(passages[len(passages)-1].Text, "n: last\n") {
		t.Errorf("got %d passages, %v", len(passages), err)
	}
}

func TestJSON(t *testing.T) {
	const clean = "$[0]{id: 9007199254740993\ntags:\n é}$[1]{ok: false}"
	long := strings.Repeat("x", 600)
	expect(t, JSON, map[string]string{
		`[{"id":9007199254740993,"tags":["\u00e9"],"no":null}, {"ok":false}]`:    clean,
		"\ufeff{\"id\":9007199254740993,\"tags\":[\"é\"]}\r\n{\"ok\":false}\r\n": clean,
		`{"v":1,"all":[{"a":"` + long + `"},{"b":"` + long + `"}]}`:              "$.all[0]{a: " + long + "}$.all[1]{b: " + long + "}${v: 1}",
		`"alone"`:        "${alone}",
		"{\n\"a\":1,\n}": "it is not valid JSON at line 3: invalid character '}' looking for beginning of object key string",
		`{"a":`:          "it is not valid JSON: it ends in the middle of a value",
		strings.Repeat("[", 101) + strings.Repeat("]", 101): "it is nested deeper than the limit of 100",
	})
}

func TestXML(t *testing.T) {
	const clean = "/shop/item[1]{id: 7\nname: café\nplain\nb: bold}/shop{city: Oslo}"
	body := `<shop xmlns="urn:x"><city>Oslo</city><item id="7"><name>café</name>plain<b><![CDATA[bold]]></b></item></shop>`
	expect(t, XML, map[string]string{
		body: clean,
		"\ufeff<?xml version=\"1.0\" encoding=\"UTF-16\"?>\r\n" + body:                        clean,
		`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.ReplaceAll(body, "é", "\xe9"): clean,
		"<a>\n<b></a>": "it is not valid XML: on line 2: element <b> closed by </a>",
		`<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`: "it is not valid XML: on line 1: invalid character entity &e;",
		"no markup": "it has no XML element with text or attributes",
	})
}

func TestMarkdown(t *testing.T) {
	expect(t, Markdown, map[string]string{"intro\r\n# A\r\n```sh\r\n# comment\r\n```\r\n## B\r\nb": "{intro}A{# A\n```sh\n# comment\n```}B{## B\nb}"})
}

func TestPDF(t *testing.T) {
	expect(t, PDF, map[string]string{
		"%PDF-\f\fﬁne 10²": "page 2{fine 10²}",
		"%PDF-\f \f":       "it has no text: it is probably a scan, which needs text recognition (OCR) first",
		"<html>":           "it is not a PDF",
	})
}

// archive stores one file, and says that it has the given size.
func archive(t *testing.T, name, text string, size int) string {
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	file, err := writer.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(text)), UncompressedSize64: uint64(size)})
	if err == nil {
		_, err = file.Write([]byte(text))
	}
	if err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestDOCX(t *testing.T) {
	const name, body = "word/document.xml", `<document><p><pPr><tabs><tab/></tabs></pPr><r><t>light</t></r><del><r><delText>no</delText></r></del><r><t>house</t><tab/><t>!</t></r></p>` +
		`<Fallback><p><t>copy</t></p></Fallback><tbl><tr><tc><p><t>a</t></p></tc><tc><p><t>b</t></p></tc></tr></tbl></document>`
	whole := archive(t, name, body, len(body))
	expect(t, DOCX, map[string]string{
		whole:                                  "{lighthouse\t!\n\na | b |}",
		whole[:100]:                            "it is not a .docx file, or is damaged or cut short: it cannot be opened as a ZIP archive",
		archive(t, name, body, maxTextBytes+1): "it inflates to more than the limit of 128 MB",
		archive(t, name, body, 10):             "it is damaged in word/document.xml: zip: not a valid zip file",
		archive(t, "xl/workbook.xml", "", 0):   "it is a ZIP archive, but not a Word document",
		compoundFile:                           "it is protected by a password, or is in the old .doc format; save it as a plain .docx",
	})
}
