package home

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/sandboxscan/sandboxscan/internal/rules"
)

func normal(host string) string {
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
}

// SameParty reports whether two hosts have one registrable domain, by the public suffix list with its private part.
func SameParty(a, b string) bool { return party(a) == party(b) }

func party(host string) string {
	host = normal(host)
	if address, err := netip.ParseAddr(host); err == nil {
		if address.IsLoopback() {
			return "localhost"
		}
		return address.Unmap().String()
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// labelOf returns the "acme" of api.acme.co.uk. An address has none, nor has a
// host under a private suffix such as workers.dev, where anyone can take any name.
func labelOf(host string) string {
	_, err := netip.ParseAddr(host)
	suffix, isICANN := publicsuffix.PublicSuffix(host)
	if err == nil || !isICANN && strings.Contains(suffix, ".") {
		return ""
	}
	return firstLabel(party(host))
}

func firstLabel(domain string) string {
	label, _, _ := strings.Cut(domain, ".")
	return label
}

// owns reports whether a host is one of these vendors' own.
func owns(vendors []rules.Vendor, host string) bool {
	if slices.ContainsFunc(strings.Split(host, "."), func(label string) bool { return rules.OrdinaryKind(label) == rented }) {
		return false
	}
	testLabel, isTest := strings.CutSuffix(party(host), ".test")
	return slices.ContainsFunc(vendors, func(v rules.Vendor) bool {
		return isTest && slices.Contains(v.Words, testLabel) || slices.ContainsFunc(v.Domains, func(domain string) bool {
			return strings.HasSuffix("."+host, "."+domain) || isTest && firstLabel(domain) == testLabel
		})
	})
}

const hostPattern = `(\[[0-9a-f:.]+\]|[\w.-]+)`

var (
	// People leave @ and / unescaped in a password, so it runs to the last @ before a query.
	urlHosts  = regexp.MustCompile(`(?i)://(?:[^/\s:@"']*(?::\d*[^\d/\s"'][^\s?"']*|:\d*)?@)?((?:\[[0-9a-f:.]+\]|[\w.:,-])+)`)
	fieldHost = regexp.MustCompile(`(?i)(?:(?:^|[\s;?&])(?:host|hostaddr|server|data source|address)\s*=\s*(?:tcp:)?|@tcp\(|"host(?:name)?"\s*:\s*")` + hostPattern)
	bareHost  = regexp.MustCompile(`(?i)^\s*` + hostPattern + `(?::\d+)?(?:/\S*)?\s*$`)
	// Without a name such as HOST to go by, "server.py" must not pass for one.
	surelyHost = regexp.MustCompile(`(?i)^(?:localhost|\d+(?:\.\d+){3}|[\w.-]+\.(?:com|net|org|io|dev|cloud|internal|test))(?::\d+)?$|^[a-z][\w.-]*:\d{2,5}$`)
	dottedName = regexp.MustCompile(`(?i)\b[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}\b`)
)

// hostsIn returns the hosts of the URLs and connection strings in a text.
func hostsIn(text string) (hosts []string) {
	for _, match := range urlHosts.FindAllStringSubmatch(text, -1) {
		hosts = append(hosts, bareHosts(match[1])...)
	}
	for _, match := range fieldHost.FindAllStringSubmatch(text, -1) {
		hosts = append(hosts, match[1])
	}
	return hosts
}

// bareHosts returns the hosts of a list such as "a.test:1,b.test".
func bareHosts(list string) (hosts []string) {
	for item := range strings.SplitSeq(list, ",") {
		if match := bareHost.FindStringSubmatch(item); match != nil {
			hosts = append(hosts, match[1])
		}
	}
	return hosts
}
