package configfile

import (
	"cmp"
	"fmt"

	"github.com/sandboxscan/sandboxscan/internal/client/credential"
)

// ParseReal is [Parse] for whoever is to run the servers in earnest: credentials
// stay, and references are looked up. A variable that is not set is an error.
func ParseReal(path string, content []byte, lookup func(name string) (string, bool)) ([]Server, error) {
	var unset error
	entries, err := read(path, content, func(r credential.Reference) string {
		value, set := lookup(r.Name)
		if !set && r.Fallback == "" && unset == nil {
			unset = fmt.Errorf("the variable %s is not set; set it where the guard is started, as in the client's env", cmp.Or(safeToQuote.FindString(r.Name), "that it names"))
		}
		return cmp.Or(value, r.Fallback)
	})
	var servers []Server
	for _, e := range entries {
		servers = append(servers, e.Server)
	}
	return servers, cmp.Or(err, unset)
}
