package wire

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
)

// neededHeaders are the user's own and the fewest that the endpoint needs: in
// a browser, any other can fail the preflight.
func (c *Client) neededHeaders() (map[string]string, error) {
	headers := map[string]string{}
	maps.Copy(headers, c.dialect.Headers)
	maps.Copy(headers, c.service.Headers)
	switch name := cmp.Or(c.dialect.KeyHeader, c.service.KeyHeader); {
	case c.base.key == "":
	case name != "":
		headers[name] = c.base.key
	default:
		headers["authorization"] = "Bearer " + c.base.key
	}
	if login := c.base.login(); login != "" {
		if headers["authorization"] != "" {
			return nil, errors.New("the key and the base URL's user name would both go in the Authorization header; leave out one")
		}
		headers["authorization"] = "Basic " + login
	}
	for name, value := range c.settings.Headers {
		headers[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
	}
	return headers, checkHeaders(headers)
}

// checkHeaders finds what a browser would report as if the network had failed.
func checkHeaders(headers map[string]string) error {
	unsendable := func(r rune) bool { return r < ' ' || r > '~' }
	for name, value := range headers {
		if name == "" || strings.ContainsFunc(name, unsendable) || strings.ContainsAny(name, ` "(),/:;<=>?@[\]{}`) {
			return errors.New("the name of a header is empty or holds a space or punctuation that HTTP cannot send")
		}
		if strings.ContainsFunc(value, unsendable) {
			return fmt.Errorf("the key or header %s holds a character that HTTP cannot send; paste it again", name)
		}
	}
	return nil
}
