package markdown

import (
	"strings"
	"testing"
)

func TestRender(t *testing.T) {
	const newTab = ` target="_blank" rel="noopener noreferrer"`
	for source, want := range map[string]string{
		"**a** ~~b~~":                      "<p><strong>a</strong> <del>b</del></p>",
		"| a |\n|--:|\n| b |":              `<td align="right">b</td>`,
		"<script>alert(1)</script>":        "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"a <b onclick=x>b</b>":             "<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>",
		"[a](https://example.com)":         `<a href="https://example.com"` + newTab + `>a</a>`,
		"see www.example.com":              `<a href="http://www.example.com"` + newTab + `>`,
		"[*a*](JavaScript:alert(1))":       "<p><em>a</em></p>",
		"[a](&#106;avascript:alert(1))":    "<p>a</p>",
		"<javascript:alert(1)>":            "<p>javascript:alert(1)</p>",
		"[a](relay)":                       "<p>a</p>",
		"![cat](https://example.com/c)":    `<p><a href="https://example.com/c"` + newTab + `>Image: cat</a></p>`,
		"![cat](data:image/svg+xml,a)":     "<p>Image: cat</p>",
		strings.Repeat("> ", 500) + "<i>x": "&gt; &lt;i&gt;x</pre>",
	} {
		if got := Render(source); !strings.Contains(got, want) {
			t.Errorf("%.60q gives %.200s, want %s", source, got, want)
		}
	}
}
