package importer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"loupe/internal/provider"

	"github.com/tidwall/gjson"
)

// readRequest reads an object with a list of tools: a request's body, or an MCP listing.
func (r *reader) readRequest(body gjson.Result) {
	for _, key := range []string{"tools", "functions"} {
		for _, entry := range body.Get(key).Array() {
			r.readTool(entry)
		}
	}
	if body.Get("nextCursor").Str != "" {
		r.note("The server lists its tools in pages. Paste every page, one after another, to import them all.")
	}
	r.readAddress(body)
	for key, value := range body.ForEach {
		if strings.EqualFold(strings.ReplaceAll(key.Str, "_", ""), "apikey") {
			r.dropSecret(value.Str)
		}
	}
	if id := body.Get("model").Str; !strings.HasPrefix(id, "$") { // a shell's variable
		r.ModelID = id
	}

	system := []string{textOf(body.Get("system")), textOf(body.Get("instructions"))}
	r.Prompt = body.Get("input").Str
	for _, message := range slices.Concat(body.Get("messages").Array(), body.Get("input").Array()) {
		text := textOf(message.Get("content"))
		switch role := strings.ToLower(strings.TrimSpace(message.Get("role").Str)); {
		case role == "system" || role == "developer":
			system = append(system, text)
		case role == "user" && text != "": // Anthropic's tool results are user messages with no text
			r.Prompt = text
		}
	}
	r.System = paragraphs(system)
}

// textOf reads content that is a string or a list of parts.
func textOf(content gjson.Result) string {
	texts := []string{content.Str}
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return paragraphs(texts)
}

func paragraphs(texts []string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// readAddress reads the URL and headers of a request that was captured as JSON.
func (r *reader) readAddress(capture gjson.Result) {
	for name, value := range capture.Get("headers").ForEach {
		if value.IsObject() { // as in a HAR file
			name, value = value.Get("name"), value.Get("value")
		}
		r.readHeader(name.Str, value.Str)
	}
	if address := capture.Get("url").Str; address != "" {
		r.readURL(address)
	}
}

var credentialName = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|password|^sig$|^code$`)

func (r *reader) readHeader(name, value string) {
	if words := strings.Fields(value); len(words) > 0 && credentialName.MatchString(name) {
		r.dropSecret(words[len(words)-1]) // without its scheme, such as Bearer
	}
}

var routes = regexp.MustCompile(`/(chat/completions|responses|messages)/?$`)

// readURL keeps the base of a model's address, and of its query only api-version.
func (r *reader) readURL(address string) {
	scheme, rest, found := strings.Cut(address, "://")
	if !found {
		scheme, rest = "http", address // as curl assumes
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		r.note("The request's URL cannot be read, so it was dropped with any key in it.")
		return
	}
	if parsed.User != nil {
		password, _ := parsed.User.Password()
		r.dropSecret(cmp.Or(password, parsed.User.Username()))
	}
	kept := url.Values{}
	for name, values := range parsed.Query() {
		switch {
		case name == "api-version":
			kept[name] = values
		case credentialName.MatchString(name):
			r.dropSecret(values[0])
		default:
			r.note("The URL's query was dropped, since it may hold a key.")
		}
	}
	route := routes.FindStringSubmatch(parsed.Path)
	switch {
	case parsed.Host == "":
	case route == nil || strings.ContainsAny(parsed.Host+parsed.Path, "${}<>") || scheme != "http" && scheme != "https":
		r.note("The request's URL is not offered: it holds a variable, or does not end in /chat/completions, /responses or /messages.")
	default:
		base := url.URL{Scheme: scheme, Host: parsed.Host, Path: strings.TrimSuffix(parsed.Path, route[0]), RawQuery: kept.Encode()}
		r.BaseURL, r.API = base.String(), provider.APIOfRoute("/"+route[1])
	}
}

// minSecretLength spares text from placeholders such as "ollama" and "EMPTY".
const minSecretLength = 16

func (r *reader) dropSecret(value string) {
	r.KeyDropped = true
	if len(value) >= minSecretLength && !strings.HasPrefix(value, "$") && len(r.secrets) < maxTools {
		r.secrets = append(r.secrets, value)
	}
}

// blotSecrets removes the credentials from anywhere else that the request repeats them.
func (r *reader) blotSecrets() {
	for _, secret := range r.secrets {
		blot := func(text string) string { return strings.ReplaceAll(text, secret, "KEY") }
		r.System, r.Prompt, r.ModelID, r.BaseURL = blot(r.System), blot(r.Prompt), blot(r.ModelID), blot(r.BaseURL)
		for i, t := range r.Tools {
			blotted := t
			blotted.Description, blotted.Parameters = blot(t.Description), []byte(blot(string(t.Parameters)))
			if _, err := blotted.Schema(); err == nil && t.Parameters != nil {
				r.Tools[i].Parameters = blotted.Parameters
			}
			r.Tools[i].Description = blotted.Description
		}
	}
}
