package web

import "runtime"

// UserAgent names Loupe to the services that refuse Go's default name.
const UserAgent = "Mozilla/5.0 (compatible; Loupe)"

// InBrowser says that requests leave from a page, which cannot send cookies.
const InBrowser = runtime.GOOS == "js"

// PlainHeader returns new headers for a site that a page may call directly. A
// browser names itself, and a user agent set there would cause a CORS preflight.
func PlainHeader() map[string]string {
	if InBrowser {
		return map[string]string{}
	}
	return map[string]string{"user-agent": UserAgent}
}
