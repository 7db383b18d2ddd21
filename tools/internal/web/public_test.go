//go:build !js

package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"loupe/core/fetch"
)

func TestWhichAddressesArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true:  "11.0.0.1 172.32.0.1 2400::1",
		false: "127.0.0.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 168.63.129.16 :: ::1 ::ffff:10.0.0.1 fe80::1 fc00::1 64:ff9b::10.0.0.1 2002:a00:1::",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if public := guardian.SafeAddr(netip.MustParseAddr(address)) == nil; public != want {
				t.Errorf("%s: want public to be %v", address, want)
			}
		}
	}
}

func TestOnlyAConfiguredOriginMayBePrivate(t *testing.T) {
	reached := 0
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reached++
		fmt.Fprint(w, r.UserAgent(), r.Referer(), r.Header.Get("Cookie"))
	}))
	defer other.Close()
	configured := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusFound))
	defer configured.Close()
	get := func(address string, allowPrivate bool, exempt ...string) (Reply, error) {
		request := fetch.Request{URL: address, Header: map[string]string{"user-agent": "test", "cookie": "id=7"}}
		return Client{Fetch: ForModel(nil, allowPrivate, exempt...)}.Do(t.Context(), request)
	}

	byName := strings.Replace(other.URL, "127.0.0.1", "localhost", 1)
	for _, address := range []string{other.URL, byName, configured.URL} {
		if _, err := get(address, false, configured.URL+"/page"); !errors.Is(err, errPrivate) || reached > 0 {
			t.Errorf("%s: got %v after %d requests", address, err, reached)
		}
	}
	if err := CheckPublic(t.Context(), byName, configured.URL); !errors.Is(err, errPrivate) {
		t.Errorf("looking it up gave %v", err)
	}
	if reply, err := get(configured.URL, false, configured.URL, other.URL); string(reply.Body) != "test" {
		t.Errorf("after a redirect the other origin got %q, %v", reply.Body, err)
	}
	if reply, err := get(other.URL, true); string(reply.Body) != "testid=7" {
		t.Errorf("with private addresses allowed: got %q, %v", reply.Body, err)
	}
}
