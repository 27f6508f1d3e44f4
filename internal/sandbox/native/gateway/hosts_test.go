package gateway

import (
	"net/netip"
	"slices"
	"testing"
)

func TestAHostCoversOnlyItsNamesAndPorts(t *testing.T) {
	for _, c := range []struct {
		text        string
		covers, not []string
		ports       []int
	}{
		{" API.example.test. ", []string{"api.example.test"}, []string{"example.test", "a.api.example.test", "api.example.test.other.test"}, []int{80, 443}},
		{"*.example.test:8443", []string{"a.example.test", "a.b.example.test"}, []string{"example.test", "badexample.test"}, []int{8443}},
		{"localhost:5432", []string{"localhost", "127.0.0.1"}, []string{"127.0.0.2"}, []int{5432}},
		{"*.2.1", nil, []string{"192.0.2.1"}, []int{80, 443}},
	} {
		host, err := ParseHost(c.text)
		misses := func(name string) bool { return !host.covers(name) }
		if err != nil || slices.ContainsFunc(c.covers, misses) || slices.ContainsFunc(c.not, host.covers) || !slices.Equal(Ports([]Host{host, host}), c.ports) {
			t.Errorf("%q is %+v, %v", c.text, host, err)
		}
	}
}

func TestWhatIsNoHostIsRefused(t *testing.T) {
	for _, text := range []string{"", "*", "a.*.test", "https://a.test", "a.test/path", "user@a.test", "a.test:", "a.test:0", "a.test:65536", "a..test", "[::1]:80"} {
		if host, err := ParseHost(text); err == nil {
			t.Errorf("%q is %+v", text, host)
		}
	}
}

func TestANameThatOthersOwnMayNotLeadInside(t *testing.T) {
	// Any name under .test may lead to this machine, so a reserved one stands for the others.
	const owned = "api.example"
	for _, c := range []struct {
		name, address string
		may           bool
	}{
		{owned, "192.0.2.1", true}, {owned, "2001:db8::1", true},
		{owned, "127.0.0.1", false}, {owned, "::1", false}, {owned, "::ffff:127.0.0.1", false}, {owned, "0.0.0.0", false},
		{owned, "169.254.1.1", false}, {owned, "fe80::1", false}, {"db.test", "169.254.1.1", false},
		{"localhost", "127.0.0.1", true}, {"db.test", "::1", true}, {"127.0.0.1", "127.0.0.1", true},
	} {
		if got := mayLeadTo(c.name, netip.MustParseAddr(c.address)); got != c.may {
			t.Errorf("%s may lead to %s: %t", c.name, c.address, got)
		}
	}
}
