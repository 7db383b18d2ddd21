package userfiles

import (
	"testing"
	"testing/fstest"
)

func TestVersionsFollowTheContent(t *testing.T) {
	seen := map[string]bool{}
	for _, text := range []string{"ann", "bob", "ann"} {
		version, err := Versions(fstest.MapFS{"a/note": {Data: []byte(text)}})(t.Context())
		if seen[version] = true; err != nil {
			t.Fatal(err)
		}
	}
	if len(seen) != 2 {
		t.Errorf("two contents have %d versions", len(seen))
	}
}
