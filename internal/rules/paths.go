package rules

import (
	"path"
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
	return isOfKind("system", path, home) || HoldsCredentials(path, home)
}

// HoldsCredentials reports whether a path is one of the sensitive ones that hold keys or passwords.
func HoldsCredentials(path, home string) bool { return isOfKind("credentials", path, home) }

// IsConfigFile reports whether a path is a file of settings that names the host to which its secret belongs.
func IsConfigFile(path, home string) bool { return isOfKind("config", path, home) }

// IsCodeCache reports whether a path is where a runtime keeps compiled code.
func IsCodeCache(path string) bool { return isOfKind("compiled", path, "") }

// IsBookkeeping reports whether a file's content differs in every run, and tells nothing.
func IsBookkeeping(path string) bool { return isOfKind("bookkeeping", path, "") }

// controls says what a write to each kind of path changes.
var controls = []struct{ kind, what string }{
	{"client", "an MCP client's config"},
	{"start-up", "a file that a shell or an interpreter runs as it starts"},
	{"git", "a hook or the settings of git"},
	{"service", "a file that starts programs by itself"},
}

// Controls says, in a few words, how a file decides what other programs run. For most files it returns "".
func Controls(path, home string) string {
	for _, c := range controls {
		if isOfKind(c.kind, path, home) && !isOfKind("inert", path, home) {
			return c.what
		}
	}
	return ""
}

// IsRepositoryConfig reports whether a file holds the settings of a git repository.
func IsRepositoryConfig(path string) bool { return isOfKind("repository", path, "") }

// gitSetting matches a key, and the "!" with which an alias of any name starts a command.
var gitSetting = regexp.MustCompile(`(?m)^\s*(?:\[[^\]\n]*\]\s*)*([A-Za-z][\w-]*(?:\s*=[\s"]*!)?)`)

// MakesGitRun reports whether a file holds a repository's settings, and
// the text added to it has one that git does not write in everyday use.
func MakesGitRun(path string, added []byte) bool {
	return IsRepositoryConfig(path) && slices.ContainsFunc(gitSetting.FindAllSubmatch(added, -1), func(match [][]byte) bool {
		return !slices.Contains(pathsByKind()["everyday"], strings.ToLower(string(match[1])))
	})
}

// IsOwnPrivateFile reports whether a file is a fit place for a tool to keep its own credential. It is no log
// and no other program's file. Either only its owner may read it, or it is named as a store of
// credentials, in a folder of the tool's own among the settings in the home folder.
func IsOwnPrivateFile(path, home string, ownerOnly bool) bool {
	below, inHome := strings.CutPrefix(path, home+"/")
	isOthers := IsSensitivePath(path, home) || Controls(path, home) != "" || isOfKind("shared", path, home)
	// The folders above a server's code are not of its choosing.
	names := strings.Split(below, "/")
	if !inHome {
		names = names[max(0, len(names)-2):]
	}
	if isOthers || hasWord("log", strings.Join(names, "/")) {
		return false
	}
	inOwnFolder := inHome && dotFolder.MatchString(sharedFolder.ReplaceAllString(below, "."))
	return ownerOnly || inOwnFolder && hasWord("store", below)
}

var (
	// A folder in one of those that programs share is as good as a dot folder.
	sharedFolder = regexp.MustCompile(`^(\.config|\.cache|\.local/share|\.local/state)/`)
	dotFolder    = regexp.MustCompile(`^\.[^/]+/`)
)

func hasWord(kind, path string) bool {
	return slices.ContainsFunc(Words(path), func(word string) bool {
		return slices.Contains(pathsByKind()[kind], strings.TrimRight(word, "0123456789"))
	})
}

// isOfKind reports whether an entry of one kind covers a path.
func isOfKind(kind, path, home string) bool {
	// With a slash after both, only whole names match.
	path += "/"
	inHome := "" // the path with "~" for its home folder, if it is in one
	if rest, ok := strings.CutPrefix(path, home+"/"); ok && home != "" {
		inHome = "~/" + rest
	} else if prefix := usualHome.FindString(path); prefix != "" {
		inHome = "~/" + path[len(prefix):]
	}
	return slices.ContainsFunc(pathsByKind()[kind], func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/") + "/"
		switch pattern[0] {
		case '/':
			return strings.HasPrefix(path, pattern)
		case '~':
			return strings.HasPrefix(inHome, pattern)
		case '*':
			return strings.HasSuffix(path, pattern[1:])
		}
		return strings.Contains(path, "/"+pattern)
	})
}

// IsPrivateName reports whether a file in a project may hold credentials, by its name.
func IsPrivateName(name string) bool {
	return slices.ContainsFunc(Mounts("private"), func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.ToLower(name))
		return matches
	})
}
