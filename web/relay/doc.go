// Package relay lets Loupe's page reach endpoints and data services that refuse
// browsers, through the server that serves the page. It answers that page
// alone, forwards no cookies and logs nothing.
//
// # Finding the relay
//
// The page gets relay.json, relative to the site. A static host has the file
// {"enabled":false}. With the relay on, the answer is
//
//	{"enabled":true,"token":"…"}
//
// The token is new at each start. The answer must not be cached, by a service
// worker either, and is refused to any other origin.
//
// # Sending a request
//
// The page posts to relay, relative to the site, in fetch's default mode, so
// that the browser sends its Origin. The body is the body for the target, of at
// most 128 MB. Of the headers only these count, and no other is passed on:
//
//	X-Relay-Token     the token
//	X-Relay-Url       the target's http or https URL, as URL.href gives it
//	X-Relay-Method    the method; GET if left out
//	X-Relay-Headers   encodeURIComponent(JSON.stringify({name: value})); optional
//	X-Relay-Redirect  "manual" to be given a redirect, not what it leads to; optional
//
// Cookies, Host, Origin, Referer and the headers that belong to a connection are
// dropped from X-Relay-Headers.
//
// Up to ten redirects are followed. Once one has left the target's origin, only
// Accept, Content-Type and User-Agent go along. One that would send the body to
// another origin is not followed, and is the answer.
//
// # The target's answer
//
// Whatever the target's status, the relay's is 200, with
//
//	X-Relay-Status   the target's status
//	X-Relay-Headers  its headers, encoded as above, with names in lower case and no cookies
//	X-Relay-Url      the URL that answered, after redirects
//
// The body is the target's, decompressed and streamed as it comes. It is
// labelled as an opaque download, so that no browser renders it as part of the
// site. If the target's connection breaks, so does the page's; if the page
// aborts, so does the request to the target.
//
// # The relay's own refusals
//
// A refusal has no X-Relay-Status. Its body is a sentence in plain text, and
// X-Relay-Error is one of
//
//	host         403  the server was not addressed as localhost or a loopback address
//	origin       403  the request is not from the site's own page
//	token        403  the token is wrong; after a restart, get relay.json again
//	request      400  the request does not follow this protocol, or is too large
//	blocked      403  the target, or one it redirects to, is not public and not allowed
//	unreachable  502  the target gave no answer
//
// An answer with neither header did not come from a relay.
package relay
