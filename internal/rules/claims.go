package rules

import "regexp"

// A Claim is an entry of claims.txt.
type Claim struct {
	Capability         string
	Names, Description *regexp.Regexp
}

// Claims returns every entry. The caller must not change them.
var Claims = table("claims.txt", func(row []string) Claim {
	return Claim{row[0], regexp.MustCompile(row[1]), regexp.MustCompile(row[2])}
})
