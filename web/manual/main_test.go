package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

func projectOf(files map[string]string) fstest.MapFS {
	project := fstest.MapFS{}
	for name, text := range files {
		project[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return project
}

func TestLinksAreMadeToWorkInTheSite(t *testing.T) {
	files, err := render(projectOf(map[string]string{
		"docs/index.md":       "# Manual\n\n## Start\n\n[First](first.md), [a part](first.md#the-loop) and [the web](https://example.com/a.md).",
		"docs/first.md":       "# First steps\n\n## The `loop`\n\n![A run](images/run.png) See [loop.go](../core/loop.go). <script>x</script>",
		"docs/images/run.png": "picture", "docs/images/unused.png": "", "core/loop.go": "",
	}), "docs")
	if err != nil || len(files) != 3 || string(files["images/run.png"]) != "picture" {
		t.Fatalf("got %d files and %v", len(files), err)
	}
	for name, wanted := range map[string][]string{
		"index.html": {`href="first.html#the-loop"`, `href="https://example.com/a.md"`, "<h2>Start</h2>", `<a href="first.html">First steps</a>`},
		"first.html": {"<title>First steps · Loupe", "See loop.go.", `aria-current="page"`, `<a href="#the-loop">The loop</a>`},
	} {
		for _, text := range wanted {
			if page := string(files[name]); !strings.Contains(page, text) || strings.Contains(page, "<script") {
				t.Errorf("%s lacks %s, or has a script:\n%s", name, text, page)
			}
		}
	}
}

func TestEveryBrokenLinkIsNamed(t *testing.T) {
	_, err := render(projectOf(map[string]string{"docs/index.md": "# Manual\n\n[a](gone.md) [b](#nowhere) [c](../gone.go) ![d](gone.png)"}), "docs")
	for _, link := range []string{"docs/index.md", "gone.md", "#nowhere", "../gone.go", "gone.png"} {
		if err == nil || !strings.Contains(err.Error(), link) {
			t.Errorf("%s is not named in %v", link, err)
		}
	}
}
