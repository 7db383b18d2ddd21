package scrape

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"loupe/core/tool"
	"loupe/tools/internal/web"
)

// target is what to scrape.
type target struct{ address, selector string }

// label has the name that users know a tool by, and the name and description that a model sees.
type label struct{ toolkit, name, description string }

// newToolkit makes a tool that asks the model for whatever fixed leaves empty.
func newToolkit(l label, fixed target, read func(context.Context, target) (string, error)) (tool.Toolkit, error) {
	parameters := jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	ask := func(name, description string) {
		parameters.Properties.Set(name, &jsonschema.Schema{Type: "string", Description: description})
		parameters.Required = append(parameters.Required, name)
	}
	if fixed.address == "" {
		ask("website_url", "The whole URL of the page.")
	} else {
		l.description += " The page is " + fixed.address
	}
	if fixed.selector == "" {
		ask("css_element", "A CSS selector, such as h1, .price or body.")
	}
	encoded, err := json.Marshal(&parameters)
	if err != nil {
		return tool.Toolkit{}, err
	}
	run := func(ctx context.Context, call *tool.Call) (any, error) {
		address, _ := call.Arguments["website_url"].(string)
		selector, _ := call.Arguments["css_element"].(string)
		t := target{cmp.Or(fixed.address, address), cmp.Or(fixed.selector, strings.TrimSpace(selector), wholePage)}
		if _, err := web.ParseURL(t.address); err != nil {
			return nil, err
		}
		return read(ctx, t)
	}
	// The fixed parts are not among the arguments, so the cache must learn of them another way.
	revision := fixed.address + " " + fixed.selector
	return tool.Toolkit{Name: l.toolkit, Tools: []tool.Tool{{Name: l.name, Description: l.description, Parameters: encoded, Revision: revision, Run: run}}}, nil
}

// join makes one result of the matching elements' texts.
func (t target) join(texts []string) (string, error) {
	if len(texts) == 0 {
		return "", fmt.Errorf("no element of %s matches %q", t.address, t.selector)
	}
	text := strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
	switch {
	case text != "":
		return text, nil
	case t.selector == wholePage:
		return "", fmt.Errorf("%s has no text; the page may need scripts or a login", t.address)
	}
	return "", fmt.Errorf("the elements of %s that match %q have no text", t.address, t.selector)
}

type cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// cookiesFor reads values by name, or one cookie written as {"name": …, "value": …}.
// It wants a fixed page, or a model could send the cookies anywhere.
func cookiesFor(fixedAddress string, given map[string]string) ([]cookie, error) {
	if len(given) > 0 && fixedAddress == "" {
		return nil, errors.New("cookies are sent only to a fixed page: set the option website_url")
	}
	if value, ok := given["value"]; ok && given["name"] != "" {
		return []cookie{{given["name"], value}}, nil
	}
	var cookies []cookie
	for _, name := range slices.Sorted(maps.Keys(given)) {
		cookies = append(cookies, cookie{name, given[name]})
	}
	return cookies, nil
}
