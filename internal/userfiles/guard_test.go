package userfiles

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWhereNamesLead(t *testing.T) {
	files := fstest.MapFS{"work/docs/a": {}, "work/.env": {}}
	for name, target := range map[string]string{
		"alias": "work", "work/latest": "docs/a", "work/docs/up": "..", "work/docs/out": "../../alias",
		"work/rooted": "/work/docs/a", "work/circle": "circle", "work/settings": "docs/up/.env",
	} {
		files[name] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	for name, want := range map[string]string{
		".": "work", "latest": "work/docs/a", "docs/up/docs/new": "work/docs/new",
		"docs/out": "outside", "rooted": "outside", "circle": "in a circle", "settings": "hidden",
	} {
		got, err := Guard{Files: files, Base: "alias"}.Resolve(name)
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v, want %s", name, got, err, want)
		}
	}
	if got, err := (Guard{Files: files, AllowHidden: true}).Resolve("work/settings"); got != "work/.env" {
		t.Errorf("with AllowHidden: got %q, %v", got, err)
	}
}
