package input

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sample = "{\n\"version\": 1,\n\"prompt\": \"Grüße\"\n}\n"

func linkTo(text string) string {
	var deflated bytes.Buffer
	writer := zlib.NewWriter(&deflated)
	fmt.Fprint(writer, text)
	writer.Close()
	data := base64.RawURLEncoding.EncodeToString(deflated.Bytes())
	return fmt.Sprintf("https://example.org/#p=1.%d.%s", len(data), data)
}

func TestOpen(t *testing.T) {
	saved := func(text string) string {
		path := filepath.Join(t.TempDir(), "saved.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	good := linkTo(sample)
	end := len(good)
	for name, c := range map[string]struct {
		argument, fault string
		fromLink        bool
	}{
		"a file from Windows":  {argument: saved("\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"))},
		"a link in a sentence": {argument: good + ").", fromLink: true},
		"a wrapped link":       {argument: good[:end-20] + "\r\n" + good[end-20:end-9] + "%0A" + good[end-9:], fromLink: true},
		"a link in a file":     {argument: saved(good + "\n"), fromLink: true},

		"a cut link":           {argument: good[:end-5], fault: "it is cut short, at"},
		"a stump":              {argument: "https://example.org/#p=1.20", fault: "it is cut short. Ask"},
		"a wrong checksum":     {argument: good[:end-4] + "AAAA", fault: "it is damaged"},
		"a newer link":         {argument: "#p=2.4.AAAA", fault: "it has version 2"},
		"a link to too much":   {argument: linkTo(strings.Repeat(" ", maxBytes+1)), fault: "limit of 16 MB"},
		"a link to no project": {argument: "https://example.org/", fault: "it holds no project"},
		"an empty file":        {argument: saved(""), fault: "it is empty"},
		"a list":               {argument: saved("[]"), fault: "must be a JSON object"},
		"null":                 {argument: saved("null"), fault: "must be a JSON object"},
		"Latin-1":              {argument: saved("{\"prompt\": \"Gr\xfc\xdfe\"}"), fault: "UTF-8"},
		"a folder":             {argument: t.TempDir(), fault: "directory"},
	} {
		switch file, err := Open(c.argument); {
		case c.fault != "":
			if err == nil || !strings.Contains(err.Error(), c.fault) {
				t.Errorf("%s gives %v, not %q", name, err, c.fault)
			}
		case err != nil || string(file.Project["prompt"]) != `"Grüße"` || file.FromLink != c.fromLink:
			t.Errorf("%s gives %+v and %v", name, file, err)
		}
	}
}
