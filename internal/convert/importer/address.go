package importer

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loupe/internal/project"
	"loupe/internal/provider"
	"loupe/internal/secret"
)

// address is where a request went, and the credentials that went with it.
type address struct {
	url string
	// baseOnly says that the log gave a base URL, so that the route tells nothing of the API.
	baseOnly bool
	keys     secret.Keys
	// headers are the names of the other headers.
	headers []string
}

var (
	credentialName = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|password|credential|signature|^sig$|^code$`)
	// settingHeader matches the headers that change what a model does, as against those that any client sends.
	settingHeader = regexp.MustCompile(`(?i)beta|organization|project`)
)

// take reads the URL and the credentials among the fields of a request that was captured as JSON.
func (a *address) take(capture *fields) {
	for _, key := range []string{"headers", "extra_headers", "default_headers"} {
		for name, value := range capture.take(key).ForEach {
			if value.IsObject() { // as in a HAR file
				name, value = value.Get("name"), value.Get("value")
			}
			a.addHeader(name.Str, value.Str)
		}
	}
	for _, member := range slices.Clone(capture.left) {
		if member.value.Type == gjson.String && credentialField.MatchString(member.name) {
			a.addKey(capture.take(member.name).Str)
		}
	}
	if base := capture.take("base_url", "api_base").Str; base != "" {
		a.url, a.baseOnly = strings.TrimSuffix(base, "/")+"/chat/completions", true
	}
	if whole := capture.take("url").Str; whole != "" {
		a.url, a.baseOnly = whole, false
	}
}

var credentialField = regexp.MustCompile(`(?i)(api|access|secret)[-_]?key$|(access|auth|session|bearer|ad)[-_]?token$|^(authorization|password|token)$`)

func (a *address) addHeader(name, value string) {
	if words := strings.Fields(value); len(words) > 0 && credentialName.MatchString(name) {
		a.addKey(words[len(words)-1]) // without its scheme, such as Bearer
	} else if settingHeader.MatchString(name) {
		a.headers = append(slices.Clip(a.headers), name)
	}
}

// addKey leaves alone the list of an address that this one was copied from.
func (a *address) addKey(key string) {
	if strings.HasPrefix(key, "$") { // a shell's variable
		key = ""
	}
	a.keys = append(slices.Clip(a.keys), key)
}

var (
	routes = regexp.MustCompile(`/(chat/completions|responses|messages)/?$`)
	// modelRoutes are Gemini's and Bedrock's, which name the model.
	modelRoutes = regexp.MustCompile(`/models?/([^/]+?)(?::(?:streamG|g)enerateContent|/(?:converse|invoke)[a-z-]*)$`)
	geminiRoute = regexp.MustCompile(`/models/[^/]+:(streamG|g)enerateContent$`)
	otherRoutes = regexp.MustCompile(`/(embeddings|moderations|audio/\w+|count_tokens)(\?|$)|:(countTokens|embedContent)`)
)

// model returns the base of the address, and of its query only api-version. It adds the URL's credentials to the keys.
func (a *address) model(n *notes) (model project.Model) {
	scheme, rest, found := strings.Cut(a.url, "://")
	if !found {
		scheme, rest = "http", a.url // as curl assumes
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil {
		n.add("The request's URL cannot be read, so it was dropped with any key in it.")
		return model
	}
	if parsed.User != nil {
		password, _ := parsed.User.Password()
		a.addKey(cmp.Or(password, parsed.User.Username()))
	}
	kept := url.Values{}
	for name, values := range parsed.Query() {
		switch {
		case name == "api-version":
			kept[name] = values
		case credentialName.MatchString(name):
			a.addKey(values[0])
		case name != "alt": // which only asks Gemini to stream
			n.add("The URL's query was dropped, since it may hold a key.")
		}
	}
	if named := modelRoutes.FindStringSubmatch(parsed.Path); named != nil && !strings.HasPrefix(named[1], "$") { // a shell's variable
		model.ID = named[1]
	}
	route, api := routes.FindString(parsed.Path), ""
	if route != "" {
		api = provider.APIOfRoute(strings.TrimSuffix(route, "/"))
	} else if route = geminiRoute.FindString(parsed.Path); route != "" {
		api = formAPIs[geminiForm]
	}
	switch path := strings.TrimSuffix(parsed.Path, route); {
	case parsed.Host == "":
	case route == "" || strings.ContainsAny(parsed.Host+path, "${}<>") || scheme != "http" && scheme != "https":
		n.add("The request's URL is not offered: it holds a variable, or does not end in /chat/completions, /responses, /messages or :generateContent.")
	default:
		base := url.URL{Scheme: scheme, Host: parsed.Host, Path: path, RawQuery: kept.Encode()}
		model.BaseURL, model.API = base.String(), api
	}
	return model
}
