package relay

import (
	"net/netip"
	"strings"
	"testing"
)

func TestWhichAddressesArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "11.0.0.1 172.32.0.1 ::ffff:11.0.0.1 2400::1 64:ff9b::11.0.0.1",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 168.63.129.16 192.0.0.1 198.18.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 fe80::1 fe80::1%eth0 2400::1%eth0 fc00::1 fec0::1 ff02::1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if (network{public: internet}).isPrivate(netip.MustParseAddr(address)) == want {
				t.Errorf("%s: want public to be %v", address, want)
			}
		}
	}
}

func TestOnlyCheckedAddressesAreDialled(t *testing.T) {
	for _, c := range []struct{ allowed, target, dialled string }{
		{"", "api.test", "203.0.113.1:80"},
		{"", "dual.test", "[2001:db8::1]:80 203.0.113.1:80"},
		{"", "localhost:11434", ""},
		{"", "127.0.0.1", ""},
		{"", "[::ffff:127.0.0.1]", ""},
		{"", "lan.test", ""},
		{"", "mixed.test", ""},
		{"LAN.test", "lan.TEST:81", "192.168.0.9:81"},
		{"localhost:11434", "localhost:11434", "127.0.0.1:11434"},
		{"localhost:11434", "localhost:22", ""},
		{"192.168.0.9", "192.168.0.9", "192.168.0.9:80"},
		{"192.168.0.9", "lan.test", ""},
		{"::1", "[::1]:81", "[::1]:81"},
		{"lan.test [::1]:81", "[::1]:81", "[::1]:81"},
	} {
		r, want := newRig(t, echo, strings.Fields(c.allowed)...), "200"
		if c.dialled == "" {
			want = "blocked"
		}
		if got := r.send(r.fromPage("http://"+c.target, "")); got.verdict() != want || strings.Join(r.dials(), " ") != c.dialled {
			t.Errorf("%v: got %s, and dialled %v", c, got.verdict(), r.dials())
		}
	}
}

func TestAllowedHostsMustBeHosts(t *testing.T) {
	for _, entry := range []string{"", "*", "http://localhost", "localhost/v1", "localhost:port", ":80", "10.0.0.0/8", "nas,localhost:11434"} {
		if _, err := newGuard([]string{entry}, network{}); err == nil {
			t.Errorf("%q was accepted", entry)
		}
	}
}
