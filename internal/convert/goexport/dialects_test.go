package goexport_test

import (
	"strings"
	"testing"
)

func TestAProgramUsesTheClientOfItsAPI(t *testing.T) {
	for api, embeds := range map[string]bool{"anthropic": false, "gemini": true} {
		project := `{"version":1,"model":{"base_url":"h.test","id":"m","api":"` + api + `","embedding_model":"e"},"agent":{"knowledge":["notes"]}}`
		answer, _ := newPlayground().ask(t, "export", project, "")
		program := answer.Get(`result.files.#(name=="main.go").text`).Str
		has := func(text string) bool { return strings.Contains(program, text) }
		if !has(`"loupe/core/`+api+`"`) || !has("&"+api+".Client{") || has("openai") || has("client.API") || has("base.Embedder") != embeds {
			t.Errorf("%s gives %s%s", api, program, answer.Get("error").Str)
		}
	}
}
