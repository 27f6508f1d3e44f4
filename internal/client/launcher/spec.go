package launcher

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A spec names a package in the registry.
type spec struct {
	name    string
	version string // or a range, a tag or ""
}

const versionPattern = `[\w^~<>=*][\w.+^~<>=*| -]*`

var (
	registrySpec    = regexp.MustCompile(`^((?:@[A-Za-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*)(?:@(` + versionPattern + `)?)?$`)
	registryVersion = regexp.MustCompile(`^` + versionPattern + `$`)
	tarball         = regexp.MustCompile(`(?i)\.(?:tgz|tar|tar.gz)$`) // npm's own pattern, with its unescaped dot
)

func parseSpec(text string) (spec, error) {
	parts := registrySpec.FindStringSubmatch(text)
	if parts == nil || tarball.MatchString(parts[1]) || tarball.MatchString(parts[2]) {
		// It is not quoted, since a URL may hold a credential.
		return spec{}, unsupported("the package is not given by its name in the registry, but as a git repository, a URL, a path, an alias or the like",
			"install it yourself, "+thenScan)
	}
	return spec{parts[1], parts[2]}, nil
}

func (s spec) String() string { return strings.TrimSuffix(s.name+"@"+s.version, "@") }

var (
	exactVersion = regexp.MustCompile(`^=?v?(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$`)
	simpleRange  = regexp.MustCompile(`^([~^]?)v?(\d+(?:\.\d+){0,2})(?:\.[x*])*$`)
)

// accepts reports whether an installed version will do. Other tags than
// latest, and ranges with comparisons, are left for npm to settle.
func (s spec) accepts(version string) bool {
	if s.version == "" || s.version == "latest" || s.version == "*" {
		return true
	}
	if exact := exactVersion.FindStringSubmatch(s.version); exact != nil {
		return exact[1] == version
	}
	parts := simpleRange.FindStringSubmatch(s.version)
	if parts == nil || strings.Contains(version, "-") {
		return false
	}
	lowest, have := numbers(parts[2]), numbers(version)
	fixed := len(lowest)
	if parts[1] == "~" {
		fixed = min(fixed, 2)
	} else if i := slices.IndexFunc(lowest, func(n int) bool { return n > 0 }); parts[1] == "^" && i >= 0 {
		fixed = i + 1
	}
	return len(have) >= fixed && slices.Equal(have[:fixed], lowest[:fixed]) && slices.Compare(have, lowest) >= 0
}

func numbers(version string) (all []int) {
	release, _, _ := strings.Cut(version, "-")
	for part := range strings.SplitSeq(release, ".") {
		n, _ := strconv.Atoi(part)
		all = append(all, n)
	}
	return all
}
