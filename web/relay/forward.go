package relay

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
)

const (
	maxBodyBytes = 128 << 20
	maxRedirects = 10
)

// forward sends the request that r describes and streams the answer back.
func (rl *relay) forward(w http.ResponseWriter, r *http.Request) *refusal {
	request, problem := describedRequest(w, r)
	if problem != nil {
		return problem
	}
	client := &http.Client{Transport: rl.transport, CheckRedirect: checkRedirect}
	if r.Header.Get("X-Relay-Redirect") == "manual" {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	answer, err := client.Do(request)
	if problem, ok := errors.AsType[*refusal](err); ok {
		return problem
	} else if err != nil {
		// Unwrapped, the error does not quote the URL, whose query may hold a key.
		return &refusal{http.StatusBadGateway, "unreachable", "The relay could not reach " + request.URL.Host + ": " + errors.Unwrap(err).Error()}
	}
	defer answer.Body.Close()

	header := w.Header()
	keepPrivate(header)
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", "attachment")
	header.Set("X-Relay-Status", strconv.Itoa(answer.StatusCode))
	header.Set("X-Relay-Headers", encodeHeaders(answer.Header))
	header.Set("X-Relay-Url", answer.Request.URL.String())
	if err := stream(w, answer.Body); err != nil {
		panic(http.ErrAbortHandler) // an orderly end would pass a cut body off as whole
	}
	return nil
}

func describedRequest(w http.ResponseWriter, r *http.Request) (*http.Request, *refusal) {
	target, err := url.Parse(r.Header.Get("X-Relay-Url"))
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" || target.User != nil {
		return nil, badRequest("X-Relay-Url must be an http or https URL with no user name or password.")
	}
	header, ok := decodeHeaders(r.Header.Get("X-Relay-Headers"))
	if !ok {
		return nil, badRequest("X-Relay-Headers must be a percent-encoded JSON object of valid header names and values.")
	}
	// Read whole, the body has a length, which some servers insist on, and can follow a redirect.
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		return nil, badRequest("The request's body was cut short, or is larger than the relay's limit of 128 MB.")
	}
	request, err := http.NewRequestWithContext(r.Context(), r.Header.Get("X-Relay-Method"), target.String(), bytes.NewReader(body))
	if err != nil || request.Method == http.MethodConnect || request.Method == http.MethodTrace {
		return nil, badRequest("X-Relay-Method is not a method that the relay sends.")
	}
	request.Header = header
	return request, nil
}

// checkRedirect keeps whatever may be a key from origins that it was not meant for.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	next.Header.Del("Referer") // it would hold the last URL's query
	for _, earlier := range via {
		if earlier.URL.Scheme == next.URL.Scheme && earlier.URL.Host == next.URL.Host {
			continue
		}
		if next.Body != nil && next.Body != http.NoBody {
			return http.ErrUseLastResponse
		}
		for name := range next.Header {
			if name != "Accept" && name != "Content-Type" && name != "User-Agent" {
				delete(next.Header, name)
			}
		}
	}
	return nil
}

// stream sends the headers at once, and then each piece of the body as it comes.
func stream(w http.ResponseWriter, body io.Reader) error {
	out := flushing{w}
	if _, err := out.Write(nil); err != nil {
		return err
	}
	_, err := io.Copy(out, body)
	return err
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(piece []byte) (int, error) {
	n, err := f.w.Write(piece)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.w).Flush()
}
