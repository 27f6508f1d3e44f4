package launcher

import (
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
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

var exactVersion = regexp.MustCompile(`^=?v?(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$`)

// exact returns the one version that the spec names, or "".
func (s spec) exact() string {
	if match := exactVersion.FindStringSubmatch(s.version); match != nil {
		return match[1]
	}
	return ""
}

// accepts reports whether an installed version will do. A tag other than latest,
// and a prerelease that is not named exactly, are left for npm to settle.
func (s spec) accepts(version string) bool {
	if s.version == "" || s.version == "latest" || s.version == "*" {
		return true
	}
	if exact := s.exact(); exact != "" {
		return exact == version
	}
	wanted, rangeErr := semver.NewConstraint(s.version)
	installed, err := semver.NewVersion(version)
	return rangeErr == nil && err == nil && installed.Prerelease() == "" && wanted.Check(installed)
}
