package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A SensitivePath is an entry of paths.txt.
type SensitivePath struct {
	Pattern string
	// Credentials says that the path holds keys or passwords.
	Credentials bool
}

// Literal returns the text that a module which names the path would hold.
func (p SensitivePath) Literal() string { return strings.TrimPrefix(p.Pattern, "~") }

var pathsByKind = wordsByKind("paths.txt")

// SensitivePaths returns the entries that are sensitive. The caller must not change them.
var SensitivePaths = sync.OnceValue(func() (paths []SensitivePath) {
	for _, kind := range []string{"system", "credentials"} {
		for _, pattern := range pathsByKind()[kind] {
			paths = append(paths, SensitivePath{pattern, kind == "credentials"})
		}
	}
	return paths
})

// IsReadForRequests reports whether HTTP libraries read a path by themselves.
func IsReadForRequests(path, home string) bool {
	below, inHome := strings.CutPrefix(path, home+"/")
	return inHome && slices.Contains(pathsByKind()["requests"], "~/"+below)
}

var usualHome = regexp.MustCompile(`^/(root|home/[^/]+|Users/[^/]+)/`)

// IsSensitivePath reports whether an entry covers a clean, absolute path. Home
// is the tool's own home folder, or empty.
func IsSensitivePath(path, home string) bool {
	// With a slash after both, only whole names match.
	path += "/"
	inHome := "" // the path with "~" for its home folder, if it is in one
	if rest, ok := strings.CutPrefix(path, home+"/"); ok && home != "" {
		inHome = "~/" + rest
	} else if prefix := usualHome.FindString(path); prefix != "" {
		inHome = "~/" + path[len(prefix):]
	}
	for _, entry := range SensitivePaths() {
		pattern := strings.TrimSuffix(entry.Pattern, "/") + "/"
		anchored := pattern[0] == '/' || pattern[0] == '~'
		if strings.HasPrefix(path, pattern) || strings.HasPrefix(inHome, pattern) || !anchored && strings.Contains(path, "/"+pattern) {
			return true
		}
	}
	return false
}
