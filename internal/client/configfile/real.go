package configfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxscan/sandboxscan"
)

// ParseReal is [Parse] for whoever is to run the servers in earnest: credentials
// stay, and references are looked up. A variable that is not set is an error.
func ParseReal(path string, content []byte, lookup func(name string) (string, bool)) ([]Server, error) {
	var unset error
	entries, err := read(path, content, func(r reference) string {
		value, set := lookup(r.name)
		if !set && r.fallback == "" && unset == nil {
			unset = fmt.Errorf("the variable %s is not set; set it where the guard is started, as in the client's env", cmp.Or(safeToQuote.FindString(r.name), "that it names"))
		}
		return cmp.Or(value, r.fallback)
	})
	var servers []Server
	for _, e := range entries {
		servers = append(servers, e.Server)
	}
	return servers, cmp.Or(err, unset)
}

// Credentials returns those in some variables and arguments. Unlike [Parse], it
// leaves out what only looks random, since a server may well return an id.
func Credentials(env []sandboxscan.Variable, args []string) []string {
	f := newFaker(0)
	f.sure = true
	f.env(env)
	f.args(args)
	return slices.Sorted(maps.Keys(f.fakes))
}

// Redact writes an x over each character of a credential in some arguments.
func Redact(args []string) []string {
	f := newFaker(0)
	f.args(args)
	for credential := range f.fakes {
		f.fakes[credential] = strings.Repeat("x", len(credential))
	}
	redacted, _ := f.args(args)
	return redacted
}
