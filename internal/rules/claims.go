package rules

import (
	"regexp"
	"sync"
)

// A Claim is an entry of claims.txt.
type Claim struct {
	Capability         string
	Names, Description *regexp.Regexp
}

// Claims returns every entry. The caller must not change them.
var Claims = sync.OnceValue(func() (all []Claim) {
	for row := range rows("claims.txt") {
		all = append(all, Claim{row[0], regexp.MustCompile(row[1]), regexp.MustCompile(row[2])})
	}
	return all
})
